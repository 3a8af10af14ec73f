package main

import (
	"slices"
	"strings"
	"testing"
)

func TestAShellGetsCompletions(t *testing.T) {
	for line, want := range map[string][]string{
		"playhead pl":          {"play", "plugin"},
		"playhead b":           {},
		"playhead --ht":        {"--http"},
		"playhead plugin ch":   {"check"},
		"playhead test --ju":   {"--junit"},
		"playhead completion ": {"bash", "fish", "zsh"},
		"playhead run ":        {},
	} {
		cmd := playhead(t)
		cmd.Env = append(cmd.Env, "COMP_LINE="+line)
		output, err := cmd.Output()
		if got := slices.Sorted(strings.FieldsSeq(string(output))); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", line, got, err, want)
		}
	}
}
