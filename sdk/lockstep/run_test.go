package lockstep

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func startToy(t rapid.TB, saves bool, cache *snapshotCache) *run {
	engine := toyEngine()
	launch := Launch{Path: "sample.rom", Options: &toyOptions{Saves: saves}}
	r, err := engine.startRun(launch, engine.newFiles(launch.Path), newTimeline(), cache)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func pastOf(r *run) string {
	past, _ := r.evaluate("", "past", 0)
	return string(past)
}

// However a run is played, edited, taken back and travelled through, each place on each branch has
// the state that it first had, in the run itself and in one restored from its journal.
func TestEveryPlaceCanBeHadAgain(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		cache := newSnapshotCache(rapid.SampledFrom([]int{0, 3000, 1 << 20}).Draw(rt, "budget"))
		r := startToy(rt, rapid.Bool().Draw(rt, "saves"), cache)
		type seen struct {
			past  string
			frame int
		}
		pasts := [][]seen{{{pastOf(r), 0}}} // by branch, then by place
		frames := 0
		note := func(played int) {
			if frames += played; r.branch.id == len(pasts) {
				pasts = append(pasts, slices.Clone(pasts[r.branch.parent.id][:r.now.at]))
			}
			pasts[r.branch.id] = append(pasts[r.branch.id], seen{pastOf(r), frames})
		}
		check := func(r *run) {
			if got, want := (seen{pastOf(r), r.now.frame}), pasts[r.branch.id][r.now.at]; got != want {
				rt.Fatalf("at place %d of branch %d: got %v, want %v", r.now.at, r.branch.id, got, want)
			}
		}
		var written journal
		var entries [][]byte
		rt.Repeat(map[string]func(*rapid.T){
			"step": func(rt *rapid.T) {
				input := Input{Buttons: [2]uint32{rapid.Uint32Range(0, 1).Draw(rt, "button")}}
				for range rapid.IntRange(1, 200).Draw(rt, "frames") {
					r.step(input)
					note(1)
				}
			},
			"edit": func(*rapid.T) {
				_, _ = r.game.(Editor).Edit("7")
				r.record(span{Edit: "7"})
				note(0)
			},
			"step and undo": func(rt *rapid.T) {
				mark := r.bookmark()
				for range rapid.IntRange(0, 300).Draw(rt, "frames") {
					r.step(Input{})
				}
				if err := r.undo(mark); err != nil || len(r.branches) != len(pasts) {
					rt.Fatalf("%d branches, %v", len(r.branches), err)
				}
			},
			"travel": func(rt *rapid.T) {
				to := rapid.SampledFrom(r.branches).Draw(rt, "branch")
				if err := r.travel(t.Context(), to, rapid.IntRange(0, to.end.at).Draw(rt, "at")); err != nil {
					rt.Fatal(err)
				}
				frames = pasts[r.branch.id][r.now.at].frame
			},
			"restart": func(rt *rapid.T) {
				restored, err := r.engine.restoreRun(t.Context(), entries, cache)
				if err != nil || restored.now != r.now || restored.branch.id != r.branch.id {
					rt.Fatalf("restored to %+v, %v", restored, err)
				}
				r.close()
				r = restored
				written.catchUp(r) // the host keeps the entries that it has
			},
			"": func(rt *rapid.T) {
				fresh, _ := written.catchUp(r)
				entries = append(entries, fresh...)
				check(r)
				if cache.size > cache.budget {
					rt.Fatalf("the snapshots hold %d bytes", cache.size)
				}
			},
		})
		if r.close(); cache.size != 0 || len(cache.shelves) != 0 {
			rt.Fatalf("%d bytes on %d shelves are left", cache.size, len(cache.shelves))
		}
	})
}
