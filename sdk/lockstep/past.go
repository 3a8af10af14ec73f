package lockstep

import (
	"context"
	"math"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// rangeArgs are the frames that a question about the past covers, both ends included.
type rangeArgs struct {
	From int  `json:"from" min:"0" doc:"The first frame. Default: 0."`
	To   *int `json:"to" min:"0" doc:"The last frame. Default: the current one."`
}

// frames checks a range against the current branch.
func (t *timeline) frames(a rangeArgs) (from, to int, err error) {
	if to = t.now.frame; a.To != nil {
		to = *a.To
	}
	if a.From > to || to > t.branch.end.frame {
		return 0, 0, tool.BadArguments("from %d to %d is not a range of the frames played, which are 0 to %d", a.From, to, t.branch.end.frame)
	}
	return a.From, to, nil
}

// askPast answers a question on a fork, so that the session stays as it is. ask adds to the result,
// which is marked incomplete if the time ran out.
func (b *Backend) askPast(ctx context.Context, call *tool.Call, id string, ask func(s *session, fork *run, result *object) error) (*tool.Result, error) {
	return b.do(ctx, call, id, func(s *session) (*tool.Result, error) {
		fork, err := s.borrowFork()
		if err != nil {
			return nil, err
		}
		defer s.returnFork(fork)
		var result object
		if err := result.note(ask(s, fork, &result)); err != nil {
			return nil, err
		}
		return tool.JSON(result)
	})
}

// borrowFork returns a fork that must travel before anything else. Booting one can cost more than the
// question does, so the last is kept.
func (r *run) borrowFork() (*run, error) {
	if r.spare == nil {
		return r.fork()
	}
	f := r.newFork()
	f.game, f.output, r.spare = r.spare.game, r.spare.output, nil
	f.now.at = math.MaxInt // on the way to nowhere: what it last played may have been taken back since
	return f, nil
}

func (r *run) returnFork(f *run) {
	const mostSpareBytes = 2 << 20 // a game's boot is no slower for its having grown
	if snapshot, ok := r.shelf.latest(f.branch, f.branch.end.at); ok && snapshot.Size() <= mostSpareBytes {
		r.spare = f
	} else {
		f.close()
	}
}

// examine is replay for a game that is being looked into, and so may pause when ctx ends.
func (r *run) examine(ctx context.Context, at int, before func(span) bool) error {
	if err := r.replay(ctx, at, before); err != nil || !r.isPaused() {
		return err
	}
	return ctx.Err()
}
