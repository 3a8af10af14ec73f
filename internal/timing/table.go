package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A time grows faster than its job if it is over mostGrowth times as long for growth times the frames.
const mostGrowth = 1.5 * growth

// printTables gives each way a table, with a column for each backend, and then what stands out.
func printTables(out io.Writer, all []timing) {
	backends := distinct(all, func(t timing) string { return t.backend })
	for _, way := range distinct(all, func(t timing) string { return t.way }) {
		line := func(heading string, cell func(backend string) string) {
			cells := []string{heading}
			for _, backend := range backends {
				cells = append(cells, cell(backend))
			}
			fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
		}
		means := func(heading, row string, figure func(timing) float64) {
			line(heading, func(backend string) string {
				var sizes []string
				for size := range 2 {
					cell := where(all, func(t timing) bool { return t.way == way && t.backend == backend && t.row == row && t.size == size })
					if len(cell) > 0 {
						sizes = append(sizes, rounded(geometricMean(cell, figure)))
					}
				}
				return strings.Join(sizes, " / ")
			})
		}
		line(map[string]string{"mcp": "over MCP", "shell": "from the shell"}[way], func(backend string) string { return backend })
		fmt.Fprintln(out, strings.Repeat("|---", len(backends)+1)+"|")
		means("Frames", rows[0].name, func(t timing) float64 { return float64(t.frames) })
		means("Plain `play`, in ms", rows[0].name, func(t timing) float64 { return t.took.Seconds() * 1000 })
		for _, r := range rows[1:] {
			if slices.ContainsFunc(all, func(t timing) bool { return t.row == r.name }) {
				means(r.name, r.name, func(t timing) float64 { return t.ratio })
			}
		}
		fmt.Fprintln(out)
	}
	printStandouts(out, all)
}

func printStandouts(out io.Writer, all []timing) {
	const worst = 5
	large := where(all, func(t timing) bool { return t.size == 1 })
	slices.SortStableFunc(large, func(a, b timing) int { return cmp.Compare(b.ratio, a.ratio) })
	for _, t := range large[:min(worst, len(large))] {
		fmt.Fprintf(out, "- %s times: %s, %s, %s\n", rounded(t.ratio), t.row, t.game, t.way)
	}
	for _, t := range large {
		small := where(all, func(s timing) bool { return s.size == 0 && s.way == t.way && s.game == t.game && s.row == t.row })
		if grown := float64(t.took) / float64(small[0].took); grown > mostGrowth {
			fmt.Fprintf(out, "- %s times as long for %d times the frames: %s, %s, %s\n", rounded(grown), growth, t.row, t.game, t.way)
		}
	}
}

func where(all []timing, isWanted func(timing) bool) []timing {
	return slices.DeleteFunc(slices.Clone(all), func(t timing) bool { return !isWanted(t) })
}

func distinct(all []timing, key func(timing) string) (keys []string) {
	for _, t := range all {
		if !slices.Contains(keys, key(t)) {
			keys = append(keys, key(t))
		}
	}
	return keys
}

func geometricMean(all []timing, figure func(timing) float64) float64 {
	sum := 0.0
	for _, t := range all {
		sum += math.Log(figure(t))
	}
	return math.Exp(sum / float64(len(all)))
}

// rounded keeps two digits, or all that are before the point.
func rounded(figure float64) string {
	return strconv.FormatFloat(figure, 'f', max(0, 1-int(math.Floor(math.Log10(figure*1.005)))), 64)
}
