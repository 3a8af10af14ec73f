package run

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/toy"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// However a run is played, edited, taken back and travelled through, each place on each branch has
// the state that it first had, in the run itself and in one restored from its journal.
func TestEveryPlaceCanBeHadAgain(t *testing.T) {
	ctx, engine := t.Context(), toy.Engine()
	rapid.Check(t, func(rt *rapid.T) {
		must := func(err error) {
			if err != nil {
				rt.Fatal(err)
			}
		}
		pool := NewPool()
		pool.snapshots.budget = rapid.SampledFrom([]int{0, 3000, 1 << 20}).Draw(rt, "budget")
		launch := game.Launch{Path: "sample.rom", Options: &toy.Options{Saves: rapid.Bool().Draw(rt, "saves")}}
		r := pool.New(&engine, launch, engine.NewFiles(launch.Path), timeline.New())
		type seen struct {
			past  string
			frame int
		}
		look := func(c *Cursor, err error) seen {
			must(err)
			values, err := c.Evaluate(ctx, game.Question{Expressions: []string{"past"}})
			must(err)
			return seen{string(values[0].JSON), c.Now.Frame}
		}
		pasts := [][]seen{{look(r.Live(ctx))}} // by branch, then by place
		note := func() {
			if r.Branch.ID == len(pasts) {
				pasts = append(pasts, slices.Clone(pasts[r.Branch.Parent.ID][:r.Now.At]))
			}
			pasts[r.Branch.ID] = append(pasts[r.Branch.ID], look(r.Live(ctx)))
		}
		play := func(buttons []string, frames int) {
			_, err := r.Play(ctx, game.Batch{Spans: []game.Span{{Input: game.Input{Buttons: buttons}, Frames: frames}}}, false)
			must(err)
		}
		anywhere := func() (*timeline.Branch, int) {
			b := rapid.SampledFrom(r.Branches).Draw(rt, "branch")
			return b, rapid.IntRange(0, b.End.At).Draw(rt, "at")
		}
		var written Journal
		var entries [][]byte
		rt.Repeat(map[string]func(*rapid.T){
			"step": func(rt *rapid.T) {
				buttons := rapid.SampledFrom([][]string{nil, {"a"}}).Draw(rt, "buttons")
				for range rapid.IntRange(1, 200).Draw(rt, "frames") {
					play(buttons, 1)
					note()
				}
			},
			"edit": func(*rapid.T) {
				_, err := r.Edit(ctx, "7")
				must(err)
				note()
			},
			"step and undo": func(rt *rapid.T) {
				mark := r.Bookmark()
				play(nil, rapid.IntRange(0, 300).Draw(rt, "frames"))
				if r.Undo(mark); len(r.Branches) != len(pasts) {
					rt.Fatalf("%d branches", len(r.Branches))
				}
			},
			"seek": func(*rapid.T) {
				b, at := anywhere()
				must(r.Seek(ctx, b, at))
			},
			"borrow": func(rt *rapid.T) {
				b, at := anywhere()
				c, err := r.Borrow(ctx, b, at, game.Probe{})
				if got := look(c, err); got != pasts[b.ID][at] {
					rt.Fatalf("borrowed at place %d of branch %d: got %v, want %v", at, b.ID, got, pasts[b.ID][at])
				}
				r.Return(c)
			},
			"think": func(*rapid.T) {
				r.parking.wanted = &target{r.Branch, r.Now.At / 2, false} // so that work begins at once
				r.Leave()
				r.Enter()
			},
			"restart": func(rt *rapid.T) {
				restored, err := pool.Restore(&engine, EmptyOptions(&engine), entries)
				if err != nil || restored.Now != r.Now || restored.Branch.ID != r.Branch.ID {
					rt.Fatalf("restored to %+v, %v", restored, err)
				}
				r.Close()
				r = restored
				written.CatchUp(r) // the host keeps the entries that it has
			},
			"": func(rt *rapid.T) {
				if got, want := look(r.Live(ctx)), pasts[r.Branch.ID][r.Now.At]; got != want || r.TakeDrift() != nil {
					rt.Fatalf("at place %d of branch %d: got %v, want %v", r.Now.At, r.Branch.ID, got, want)
				}
				fresh, _ := written.CatchUp(r)
				entries = append(entries, fresh...)
				pool.snapshots.mu.Lock()
				defer pool.snapshots.mu.Unlock()
				if pool.snapshots.size > pool.snapshots.budget {
					rt.Fatalf("the snapshots hold %d bytes", pool.snapshots.size)
				}
			},
		})
		r.Close()
		pool.mu.Lock() // parking may still be winding down
		defer pool.mu.Unlock()
		if pool.snapshots.size != 0 || len(pool.snapshots.shelves) != 0 || len(pool.spares) != 0 {
			rt.Fatalf("%d bytes of snapshots and %d spares are left", pool.snapshots.size, len(pool.spares))
		}
	})
}
