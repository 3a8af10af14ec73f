package lockstep

import (
	"context"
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
	// isFork means that the timeline and the snapshots are another run's.
	isFork bool
	// spare is nil, or a fork that is not in use.
	spare *run
	// failedEdit is the first edit that could not be played again, if any.
	failedEdit *failedEdit
	// shortfall is that of the reload that made this run, if one did.
	shortfall shortfall
}

type failedEdit struct {
	moment
	cause error
}

// startRun boots a game, at the start of a timeline.
func (e *Engine) startRun(launch Launch, files *Files, played timeline, cache *snapshotCache) (*run, error) {
	r := e.newRun(launch, files, played, cache)
	return r, r.boot()
}

func (e *Engine) newRun(launch Launch, files *Files, played timeline, cache *snapshotCache) *run {
	return &run{engine: e, launch: launch, files: files, output: &Output{}, timeline: played, shelf: &shelf{cache: cache}}
}

func (r *run) boot() (err error) {
	if r.game, err = r.engine.Boot(r.launch, r.files, r.output); err == nil {
		r.keepSnapshot()
	}
	return err
}

// fork boots a second game on the same timeline, for work that must leave the first where it is. It
// stands at the start, says nothing, and must only travel, never play anything new.
func (r *run) fork() (*run, error) {
	f := r.newFork()
	return f, f.boot()
}

func (r *run) newFork() *run {
	return &run{engine: r.engine, launch: r.launch, files: r.files, output: &Output{muted: true}, timeline: r.rewound(), shelf: r.shelf, isFork: true}
}

func (r *run) close() {
	if !r.isFork {
		r.shelf.forget(func(keptSnapshot) bool { return true })
	}
	if r.spare != nil {
		r.spare.close()
	}
	r.game.Close()
}

func (r *run) isReady() bool  { return r.game.Status().State == Ready }
func (r *run) isPaused() bool { return r.game.Status().State == Break }

// isInsideFrame reports whether the last frame has not run to its end.
func (r *run) isInsideFrame() bool { return r.isPaused() || r.game.Status().State == Failed }

// finishFrame runs the rest of a paused frame. The timeline already counts that frame as played.
func (r *run) finishFrame() {
	if r.isPaused() {
		r.game.(Debugger).Resume()
	}
}

// step plays one new frame.
func (r *run) step(input Input) { r.stepAs(span{Frames: 1, Input: input}) }

func (r *run) stepAs(frame span) {
	r.game.Step(frame.Input)
	r.record(frame)
	r.keepSnapshot()
}

// keepSnapshot takes one, if one is due.
func (r *run) keepSnapshot() {
	if r.now.at < r.snapshotDue || r.isFork || r.isPaused() {
		return
	}
	if saver, ok := r.game.(Saver); ok {
		snapshot := keptSnapshot{saver.Save(nil), r.branch.owner(r.now.at), r.now.at}
		r.shelf.keep(snapshot)
		r.snapshotDue = r.shelf.nextAfter(snapshot)
	}
}

// bookmark is a state of the timeline that can be gone back to, as if nothing had been played since.
type bookmark struct {
	timeline
	current branch
	last    placedSpan
	// paused is the game, if it was inside a frame: no replay stops there.
	paused Snapshot
}

func (r *run) bookmark() bookmark {
	mark := bookmark{timeline: r.timeline, current: *r.branch}
	if spans := r.branch.spans; len(spans) > 0 {
		mark.last = spans[len(spans)-1]
	}
	if saver, ok := r.game.(Saver); ok && r.isPaused() {
		mark.paused = saver.Save(nil)
	}
	return mark
}

// undo takes back what was played since a bookmark.
func (r *run) undo(mark bookmark) error {
	// A refusal must change nothing, so this is not for the caller to cancel.
	err := r.travel(context.Background(), mark.branch, mark.now.at)
	r.branches, *mark.branch = slices.Clip(mark.branches), mark.current
	if spans := mark.branch.spans; len(spans) > 0 {
		spans[len(spans)-1] = mark.last
	}
	r.shelf.forget(func(s keptSnapshot) bool { return s.branch.id >= len(r.branches) || s.at > s.branch.end.at })
	if mark.paused != nil {
		r.game.(Saver).Restore(mark.paused)
	}
	r.output.discard()
	return err
}
