package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/game"
)

func run(t *testing.T, r game.Runner, batch game.Batch) game.Ran {
	t.Helper()
	ran, err := r.Run(t.Context(), batch)
	if err != nil {
		t.Fatal(err)
	}
	return ran
}

func TestAPlainScriptGetsUntilWatchAndDigests(t *testing.T) {
	t.Parallel()
	r := mustStart(t, "")
	ran := run(t, r, game.Batch{Spans: right(100), Until: []string{"x>=5"}, Watch: []string{"x"}, WatchesEachFrame: true, DigestAt: []int{2}, Digests: true})
	if ran.Frames != 5 || !ran.IsReached() || len(ran.Samples) != 5 || string(ran.Samples[2].Values[0].JSON) != "3" {
		t.Errorf("got %+v", ran)
	}
	if d := ran.Digests; len(d) != 2 || d[0].Frame != 2 || d[1].Frame != 5 || d[0].Sum == d[1].Sum {
		t.Errorf("the digests are %v", d)
	}
	shown, err := r.Picture(t.Context())
	if err != nil || shown.At(0, 0) != (color.RGBA{5, 0, 0, 255}) || shown.At(0, 1) != (color.RGBA{3, 2, 1, 255}) {
		t.Errorf("the picture is %v, %v", shown, err)
	}
	ran = run(t, r, game.Batch{Spans: append(right(70), game.Span{Frames: 100}), Watch: []string{"x"}})
	if ran.Frames != 170 || string(ran.Samples[0].Values[0].JSON) != "75" {
		t.Errorf("got %+v", ran)
	}
}

func TestAValueHoldsByItsOwnLanguage(t *testing.T) {
	t.Parallel()
	if ran := run(t, mustStart(t, ""), game.Batch{Spans: []game.Span{{Frames: 3}}, Until: []string{"x"}}); ran.Frames != 3 || ran.IsReached() {
		t.Errorf("0 held: %+v", ran)
	}
}

func TestAPilotIsFlownFromHere(t *testing.T) {
	t.Parallel()
	r := mustStart(t, "")
	ran := run(t, r, game.Batch{Spans: []game.Span{{Pilot: "chase", Frames: 5}}})
	var keys []any
	for _, input := range ran.Inputs {
		keys = append(keys, input.Keys)
	}
	if got := fmt.Sprint(keys); got != "[[right] [right] [right] [] []]" {
		t.Errorf("it gave %s", got)
	}
	_, err := r.Run(t.Context(), game.Batch{Spans: []game.Span{{Pilot: "nonsense", Frames: 5}}})
	if _, isRefusal := errors.AsType[*game.Refusal](err); !isRefusal || !strings.Contains(err.Error(), `no button "sideways"`) {
		t.Errorf("got %v", err)
	}
}

func TestABatchStopsWithItsContext(t *testing.T) {
	t.Parallel()
	r := mustStart(t, "slow")
	ctx, cancel := context.WithCancel(t.Context())
	ran, err := r.Run(ctx, game.Batch{Spans: right(30_000), Progress: func(int) { cancel() }, Watch: []string{"x"}})
	if err != nil || ran.Frames == 0 || ran.Frames > 100 || string(ran.Samples[0].Values[0].JSON) != fmt.Sprint(ran.Frames) {
		t.Errorf("got %+v, %v", ran, err)
	}
}

func TestSnapshotsAndAnswersPassBetweenRunners(t *testing.T) {
	t.Parallel()
	boot := newBoot()
	first, err := start(t, boot, "")
	second, secondErr := start(t, boot, "after a stranger")
	if err := errors.Join(err, secondErr); err != nil {
		t.Fatal(err)
	}
	run(t, first, game.Batch{Spans: right(7)})
	snapshot, err := first.Abilities().Save(t.Context(), nil)
	if err == nil {
		_, err = second.Abilities().Restore(t.Context(), snapshot)
	}
	if ran := run(t, second, game.Batch{Watch: []string{"x"}}); err != nil || string(ran.Samples[0].Values[0].JSON) != "7" {
		t.Errorf("restored to %+v, %v", ran, err)
	}
	for i, r := range []game.Runner{first, second} {
		if ran, err := r.Abilities().Edit(t.Context(), fmt.Sprint("answer ", i), game.Probe{}); err != nil || string(ran.Values[0]) != `"answer 0"` {
			t.Errorf("runner %d got %s, %v", i, ran.Values, err)
		}
	}
}

func TestAnErrorGetsItsSourceLine(t *testing.T) {
	t.Parallel()
	ran := run(t, mustStart(t, `run says {"frames":1,"error":{"message":"no","file":"main.x","line":2}}`), game.Batch{Spans: right(9)})
	if e := ran.Status.Error; ran.Frames != 1 || ran.Status.State != game.Failed || e.Source != "two" {
		t.Errorf("got %+v with %v", ran, e)
	}
}

func TestAFaultyScriptIsToldWhatToChange(t *testing.T) {
	t.Parallel()
	for faults, want := range map[string]string{
		"exits":  "counter ended (exit status 3) before its script connected; it printed: no module named engine",
		"absent": "did not connect in 1s; it must connect to 127.0.0.1 at $PLAYHEAD_PORT",
		"hangs":  "it gave no answer in",
		"loops":  "it gave no answer in",
		"dies":   `counter failed at "run": it ended (exit status 2); it printed:`,

		"boot says Hello from the engine": `it sent "Hello from the engine", which is not a JSON object`,
		"boot says null":                  "not a JSON object",
		`boot says {"can":["fly"]}`:       `has "fly" in "can", which takes axes, batch,`,
		`boot says {"can":"keys"}`:        `"can" in its answer cannot be a JSON string`,
		`boot says {"can":["digest"]}`:    "must answer with one at boot",
		`boot says {"state":"fine"}`:      `answered with "state":"fine"`,
		`boot says {"refuse":"too old"}`:  "too old",
		`run says {}`:                     `must have "frames"`,
		`run says {"frames":99}`:          "how many of the 1 began",
		`run says {"frames":0}`:           "a frame counts once it has begun",
		`run says {"tell":"joke"}`:        "there are only alive, pilot, keep and recall",
		`run says {"broken":"no GPU"}`:    "no GPU",
		`picture says {"bytes":9}`:        `only 0 of the 9 "bytes" that it announced came`,
		`picture says {"bytes":-1}`:       `it announced -1 "bytes"`,
		`picture says {"format":"png"}`:   "is no PNG",
		`picture says {"format":"yuv"}`:   "give rgb, rgba, bgra or png",

		`picture says {"format":"rgb","width":2,"height":2}`: `has 0 "bytes", and 2x2 in rgb is 12`,
	} {
		t.Run(faults, func(t *testing.T) {
			t.Parallel()
			r, err := start(t, newBoot(), faults)
			if err == nil {
				_, err = r.Run(t.Context(), game.Batch{Spans: right(2)})
			}
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got %v\nwant %s", err, want)
			}
		})
	}
}
