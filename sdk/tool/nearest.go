package tool

import (
	"fmt"
	"strings"
)

// UnknownName is the refusal of a name that is nowhere in a game. It offers the nearest of the known ones.
func UnknownName(name string, known []string) error {
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Errorf("the name %s is nowhere in the game; the nearest is %s", cut(name, maxQuoted), cut(nearest, maxQuoted))
	}
	return fmt.Errorf("the name %s is nowhere in the game", cut(name, maxQuoted))
}

// Nearest returns the known name that the fewest slips of the hand would turn into name: a letter
// added, dropped, changed or swapped with the next. Letter case is no slip. Of equals it returns the
// first, and with no known names nothing.
func Nearest(name string, known []string) (nearest string) {
	letters := func(text string) []rune { return []rune(strings.ToLower(text[:min(len(text), maxQuoted)])) }
	given, fewest := letters(name), 2*maxQuoted
	for _, candidate := range known {
		if count := slips(given, letters(candidate)); count < fewest {
			nearest, fewest = candidate, count
		}
	}
	return nearest
}

// slips is the optimal string alignment distance.
func slips(a, b []rune) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, last, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			if row[j+1] = min(last[j], last[j+1], row[j]) + 1; a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
