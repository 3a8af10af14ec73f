package main

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/verbs"
)

func TestEveryVerbHasARow(t *testing.T) {
	for _, verb := range verbs.Abouts() {
		if !slices.ContainsFunc(rows, func(r row) bool { return r.verb == verb.Name }) {
			t.Errorf("%s is not timed", verb.Name)
		}
	}
}

func TestEveryRowRuns(t *testing.T) {
	line := commandLine{Games: []string{"demo:pico8"}, Over: []string{"mcp"}, Frames: map[string]int{"pico8": 10}, Options: "{}", Search: 100 * time.Millisecond}
	var table strings.Builder
	if err := line.run(t.Context(), &table, io.Discard); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(table.String(), " / "); lines != len(rows)+1 {
		t.Errorf("%d lines have both sizes:\n%s", lines, &table)
	}
}

func TestOnlyWhatGrowsTooFastIsNamed(t *testing.T) {
	var all []timing
	for row, large := range map[string]time.Duration{"steady": 10, "square": 100} {
		all = append(all, timing{row: row, took: 1, ratio: 1}, timing{row: row, size: 1, took: large, ratio: 1})
	}
	var said strings.Builder
	if printStandouts(&said, all); strings.Count(said.String(), "times as long") != 1 || !strings.Contains(said.String(), "100 times as long for 10 times the frames: square") {
		t.Error(said.String())
	}
}
