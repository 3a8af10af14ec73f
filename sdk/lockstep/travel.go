package lockstep

import (
	"cmp"
	"context"
	"fmt"
)

// travel brings the game to a place on a branch, without output. When ctx ends first, it stops on
// the way and returns the error of ctx. It also stops where the game does, which one that has been
// edited since may do early.
func (r *run) travel(ctx context.Context, to *branch, at int) (err error) {
	r.output.quietly(func() {
		if err = r.approach(to, at); err == nil {
			err = r.replay(ctx, at, nil)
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
		r.finishFrame()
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

// replay plays the current branch on to a place, or until the game stops or pauses. before, unless it
// is nil, is called ahead of each frame and each edit, and can end the replay by returning false.
func (r *run) replay(ctx context.Context, at int, before func(span) bool) error {
	for s := range r.branch.between(r.now.at, at) {
		count := max(s.Frames, 1)
		for s.Frames = min(s.Frames, 1); count > 0; count-- {
			if err := ctx.Err(); err != nil {
				return err
			}
			if !r.canRedo(s) || before != nil && !before(s) {
				return nil
			}
			r.redo(s)
		}
	}
	return nil
}

func (r *run) canRedo(s span) bool {
	return r.isReady() || s.Frames == 0 && r.game.Status().State == Ended
}

// redo plays again one frame or one edit.
func (r *run) redo(s span) {
	if s.Frames > 0 {
		r.game.Step(s.Input)
	} else if editor, ok := r.game.(Editor); ok {
		if _, err := editor.Edit(s.Edit); err != nil { // only in a game that has been edited since
			r.failedEdit = cmp.Or(r.failedEdit, &failedEdit{r.now, err})
			r.output.Note("warnings", fmt.Sprintf("the edit at frame %d now fails: %v", r.now.frame, err))
		}
	}
	r.now = r.now.after(s)
	r.keepSnapshot()
}
