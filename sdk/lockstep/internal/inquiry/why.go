package inquiry

import (
	"context"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

// PastWrite is a write, and the code of the edit that made it, if one did.
type PastWrite struct {
	game.FrameWrite
	Edit string `json:"edit,omitempty"`
}

// WriteSearch goes back from the present, a stretch at a time, until it has enough writes. When it is cut
// short it can go on, for as long as the present stays.
type WriteSearch struct {
	// Writes are the newest first.
	Writes []PastWrite
	// From is the earliest moment that has been searched.
	From timeline.Moment

	run    *run.Run
	target game.Target
	// The rest is the stretch that is being searched, if one is. found is oldest first.
	start   int
	booting *run.Booting
	cursor  *run.Cursor
	found   []PastWrite
}

// NewWriteSearch returns a search that the caller closes.
func NewWriteSearch(r *run.Run, target game.Target) *WriteSearch {
	return &WriteSearch{Writes: []PastWrite{}, From: r.Now, run: r, target: target}
}

// Run searches until it is done or ctx ends.
func (w *WriteSearch) Run(ctx context.Context, progress Progress) error {
	for {
		if err := w.searchStretch(ctx); err != nil {
			return err
		}
		slices.Reverse(w.found)
		w.Writes, w.From = append(w.Writes, w.found...), w.run.Branch.MomentAt(w.start)
		if w.Close(); w.start == 0 || len(w.Writes) == w.target.Limit {
			return nil
		}
		progress(w.run.Now.Frame-w.From.Frame, w.run.Now.Frame)
	}
}

// searchStretch finds the last writes up to From, since the nearest place that can be had at once. From
// place 0, that includes those of booting.
func (w *WriteSearch) searchStretch(ctx context.Context) (err error) {
	r, target := w.run, w.target
	target.Limit -= len(w.Writes)
	probe := game.Probe{Writes: &target}
	if w.From == r.Now { // what a paused frame has yet to write is not the past
		probe.PauseAt = r.Pause
	}
	note := func(leg run.Leg) error {
		for _, write := range leg.Writes {
			write.Frame += leg.From.Frame
			w.found = append(w.found, PastWrite{write, leg.Edit})
		}
		w.found = w.found[max(len(w.found)-target.Limit, 0):]
		return nil
	}
	if w.cursor == nil {
		if err := w.begin(ctx, probe); err != nil {
			return err
		}
		if w.start == 0 {
			_ = note(run.Leg{Ran: w.cursor.Booted}) // it never fails
		}
	}
	if w.From.At == 0 {
		return nil
	}
	err = w.cursor.Replay(ctx, r.Branch, w.From.At, run.Look{Probe: probe, Each: note})
	if err != nil && probe.PauseAt != nil && w.cursor.Now == w.From { // it may have stopped short of the pause
		w.Close()
	}
	return err
}

func (w *WriteSearch) begin(ctx context.Context, probe game.Probe) (err error) {
	r := w.run
	if w.booting == nil {
		w.start = r.Nearest(r.Branch, w.From.At-1, probe)
		// To watch a pixel is slow, and most are drawn in every frame, so the last few come first.
		if w.target.Pixel != nil && w.From == r.Now && !r.Saves() {
			w.start = max(w.start, w.From.At-w.target.Limit)
		}
		if w.start > 0 {
			w.cursor, err = r.Borrow(ctx, r.Branch, w.start, probe)
			return err
		}
		if w.From.At > 0 {
			probe.PauseAt = nil
		}
		w.booting = r.StartBoot(run.BootPlan{Probe: probe})
	}
	if w.cursor, err = w.booting.Wait(ctx); err == nil {
		w.booting = nil
	}
	return err
}

// Close lets go of the stretch that is being searched.
func (w *WriteSearch) Close() {
	if w.booting != nil {
		w.booting.Abandon()
	}
	if w.cursor != nil {
		w.run.Return(w.cursor)
	}
	w.booting, w.cursor, w.found = nil, nil, nil
}
