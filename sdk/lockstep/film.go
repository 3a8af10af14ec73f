package lockstep

import (
	"context"
	"slices"
)

// film gathers the frames of a strip while they are played.
type film struct {
	start  moment
	count  int
	wanted []int // frames, in order
	panels []panel
}

// newFilm plans count pictures, evenly spaced over the frames after start.
func newFilm(start moment, frames, count int) *film {
	f := &film{start: start, count: count}
	for i := 1; i <= count; i++ {
		f.wanted = append(f.wanted, start.frame+(frames*i+count-1)/count)
	}
	f.wanted = slices.Compact(f.wanted)
	return f
}

func (f *film) see(r *run) {
	if len(f.panels) < len(f.wanted) && f.wanted[len(f.panels)] == r.now.frame {
		f.panels = append(f.panels, framePanel(r.now.frame, r.game.Picture()))
	}
}

// finish puts the strip in a reply. When play stopped early, the frames are spaced anew over what
// was played, and had by going back, if there is time.
func (f *film) finish(ctx context.Context, r *run, into *reply) error {
	end := r.now
	if len(f.panels) < len(f.wanted) && ctx.Err() == nil && !r.isPaused() {
		f = newFilm(f.start, end.frame-f.start.frame, f.count)
		for _, frame := range f.wanted {
			if r.travel(ctx, r.branch, f.start.at+frame-f.start.frame) != nil {
				break // the last travel reports any fault but running out of time
			}
			f.see(r)
		}
		if err := r.travel(context.WithoutCancel(ctx), r.branch, end.at); err != nil {
			return err
		}
	}
	if frames := f.wanted[:len(f.panels)]; !slices.Contains(frames, end.frame) {
		f.wanted = append(frames, end.frame)
		f.see(r)
	}
	into.extra.put("strip", f.wanted[:len(f.panels)])
	into.picture = strip(f.panels, into.Scale)
	return nil
}
