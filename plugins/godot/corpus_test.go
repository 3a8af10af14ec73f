package godot

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/playhead-dev/playhead/sdk/game"
)

// corpus returns the projects or scenes that GODOT_GAMES lists, as PATH does its folders.
func corpus(t testing.TB) []string {
	t.Helper()
	if os.Getenv("GODOT_GAMES") == "" {
		t.Skip("GODOT_GAMES lists no projects")
	}
	needGodot(t)
	return filepath.SplitList(os.Getenv("GODOT_GAMES"))
}

func bootOf(path, draw string) game.Boot {
	engine := Engine()
	options := &Options{Draw: draw, Width: 320, Height: 180, Offline: true}
	return game.Boot{Launch: game.Launch{Path: path, Seed: 1, Options: options}, Files: engine.NewFiles(path), Output: &game.Output{}}
}

// play runs a game on through its errors, and returns its digest after every frame that it is asked for.
func play(t testing.TB, r game.Runner, spans ...game.Span) (digests []uint32) {
	t.Helper()
	for _, span := range spans {
		for span.Frames > 0 {
			ran, err := r.Run(context.Background(), game.Batch{Spans: []game.Span{span}, Digests: true})
			if err != nil {
				t.Fatal(err)
			}
			if span.Frames -= ran.Frames; !ran.Status.CanGoOn() {
				return digests
			} else if span.Frames == 0 {
				digests = append(digests, ran.Digests[len(ran.Digests)-1].Sum)
			}
		}
	}
	return digests
}

func mustStart(t testing.TB, boot game.Boot) game.Runner {
	t.Helper()
	r, _, err := start(context.Background(), boot)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// A run must be the same whether its drawing is skipped or not, and whether it is inspected or not.
func TestCorpusRunsAsWhenDrawn(t *testing.T) {
	for _, path := range corpus(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stateOf := func(boot game.Boot) string {
				r := mustStart(t, boot)
				defer r.Close()
				can := r.Abilities()
				spans := []game.Span{{Frames: 30}, {Input: game.Input{Keys: []string{"enter"}}, Frames: 10}, {Frames: 20}}
				for i := range 9 {
					spans = append(spans, game.Span{Input: game.Input{Buttons: []string{can.PlayButtons[i%len(can.PlayButtons)]}}, Frames: 60})
				}
				digests := play(t, r, spans...)
				variables, err := can.Variables(t.Context(), 4)
				if err != nil {
					t.Fatal(err)
				}
				return jsonOf([]any{digests, variables})
			}
			inspected := bootOf(path, drawAuto)
			inspected.IsInspected = true
			want := stateOf(bootOf(path, drawAuto))
			for way, boot := range map[string]game.Boot{"drawn": bootOf(path, drawAll), "inspected": inspected} {
				if got := stateOf(boot); got != want {
					t.Errorf("%s, it differs:\n%.1500s\n%.1500s", way, got, want)
				}
			}
		})
	}
}
