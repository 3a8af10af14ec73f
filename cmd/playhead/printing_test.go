package main

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

func TestWhatARunSaysCannotSteerATerminal(t *testing.T) {
	message, _ := json.Marshal([]replay.Said{{List: game.LogList, Line: "a\x1b[2J"}, {List: "warnings", Line: "b\x1b[2J"}})
	for isTerminal, want := range map[bool]string{true: "a\uFFFD[2J\n", false: "a\x1b[2J\n"} {
		var log, aside strings.Builder
		if printSaid(bufio.NewWriter(&log), &aside, string(message), isTerminal); log.String() != want || aside.String() != "warnings: b\uFFFD[2J\n" {
			t.Errorf("terminal %v: %q and %q", isTerminal, log.String(), aside.String())
		}
	}
}
