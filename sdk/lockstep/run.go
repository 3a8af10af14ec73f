package lockstep

import (
	"context"
	"fmt"
	"slices"
)

// run is a game together with all that is needed to bring it to any moment that it has been at.
type run struct {
	engine *Engine
	launch Launch
	files  *Files
	output *Output
	game   Game
	timeline

	shelf *shelf
	// snapshotDue is the place at which the next snapshot is taken.
	snapshotDue int
}

// startRun boots a game, at the start of a timeline.
func (e *Engine) startRun(launch Launch, files *Files, played timeline, cache *snapshotCache) (*run, error) {
	r := &run{engine: e, launch: launch, files: files, output: &Output{}, timeline: played, shelf: &shelf{cache: cache}}
	var err error
	if r.game, err = e.Boot(launch, files, r.output); err != nil {
		return nil, err
	}
	r.keepSnapshot()
	return r, nil
}

func (r *run) close() {
	r.shelf.forget(func(keptSnapshot) bool { return true })
	r.game.Close()
}

func (r *run) isReady() bool { return r.game.Status().State == Ready }

// step plays one new frame.
func (r *run) step(input Input) { r.stepAs(span{Frames: 1, Input: input}) }

func (r *run) stepAs(frame span) {
	r.game.Step(frame.Input)
	r.record(frame)
	r.keepSnapshot()
}

// keepSnapshot takes one, if one is due.
func (r *run) keepSnapshot() {
	if r.now.at < r.snapshotDue {
		return
	}
	if saver, ok := r.game.(Saver); ok {
		snapshot := keptSnapshot{saver.Save(nil), r.branch.owner(r.now.at), r.now.at}
		r.shelf.keep(snapshot)
		r.snapshotDue = r.shelf.nextAfter(snapshot)
	}
}

// travel brings the game to a place on a branch, without output. When ctx ends first, it stops on
// the way and returns the error of ctx.
func (r *run) travel(ctx context.Context, to *branch, at int) (err error) {
	r.output.quietly(func() {
		if err = r.approach(to, at); err == nil {
			err = r.replay(ctx, at)
		}
	})
	return err
}

// approach puts the game at the latest place that can be had at once, on the way to another.
func (r *run) approach(to *branch, at int) error {
	snapshot, found := r.shelf.latest(to, at)
	isOnTheWay := r.now.at <= at && r.branch.owner(r.now.at) == to.owner(r.now.at)
	switch {
	case isOnTheWay && (!found || snapshot.at <= r.now.at):
	case found:
		r.game.(Saver).Restore(snapshot.Snapshot)
		r.now, r.snapshotDue = to.momentAt(snapshot.at), r.shelf.nextAfter(snapshot)
	default:
		game, err := r.engine.Boot(r.launch, r.files, r.output)
		if err != nil {
			return fmt.Errorf("booting again, to go back: %w", err)
		}
		r.game.Close()
		r.game, r.now, r.snapshotDue = game, moment{}, 0
	}
	r.branch = to
	return nil
}

// replay plays the current branch on to a place.
func (r *run) replay(ctx context.Context, at int) error {
	for s := range r.branch.between(r.now.at, at) {
		if s.Frames == 0 {
			if _, err := r.game.(Editor).Edit(s.Edit); err != nil {
				return fmt.Errorf("the edit at frame %d no longer works: %w", r.now.frame, err)
			}
			r.now = r.now.after(s)
		}
		for range s.Frames {
			if err := ctx.Err(); err != nil {
				return err
			}
			if !r.isReady() {
				return fmt.Errorf("the game is not deterministic: played again, it stopped at frame %d", r.now.frame)
			}
			r.game.Step(s.Input)
			r.now = r.now.after(span{Frames: 1})
			r.keepSnapshot()
		}
	}
	return nil
}

// bookmark is a state of the timeline that can be gone back to, as if nothing had been played since.
type bookmark struct {
	timeline
	current branch
	last    placedSpan
}

func (r *run) bookmark() bookmark {
	mark := bookmark{timeline: r.timeline, current: *r.branch}
	if spans := r.branch.spans; len(spans) > 0 {
		mark.last = spans[len(spans)-1]
	}
	return mark
}

// undo takes back what was played since a bookmark.
func (r *run) undo(mark bookmark) error {
	// A refusal must change nothing, so this is not for the caller to cancel.
	err := r.travel(context.Background(), mark.branch, mark.now.at)
	r.timeline.branches, *mark.branch = slices.Clip(mark.branches), mark.current
	if spans := mark.branch.spans; len(spans) > 0 {
		spans[len(spans)-1] = mark.last
	}
	r.shelf.forget(func(s keptSnapshot) bool { return s.branch.id >= len(r.branches) || s.at > s.branch.end.at })
	r.output.discard()
	return err
}
