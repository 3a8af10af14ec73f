package lockstep

import (
	"context"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func (b *Backend) reloadTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "reload",
		Description: "After editing the GAME: replay the same inputs through it, and report the first frame that differs.",
		Doc: "Returns the status with `diverged_at`, the first frame whose picture, log, state or variables differ, or null; " +
			"`differences: [{what, before, after}]` at that frame; and `picture_diverged_at`. If the session had failed, `error_gone` says " +
			"whether it now gets through. When the pictures differ, three more follow the screenshot: before, after and difference. " +
			"Every branch is kept. If the edit does not compile, the result is an error with `reloaded: false`, and the session stays as it was.",
		Destructive: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) { return s.reload(ctx, call, a.pictureArgs) })
	})
}

// shortfall is where a reload stopped, and the place that it was to reach. When an edit breaks the game
// early, the next reload must still go all the way.
type shortfall struct {
	Stop place `json:"stop"`
	Goal int   `json:"goal"`
}

func (s *session) reload(ctx context.Context, call *tool.Call, picture pictureArgs) (*tool.Result, error) {
	var c comparison
	c.after = s.engine.newRun(s.launch, s.engine.newFiles(s.launch.Path), s.rewound(), s.shelf.cache)
	c.after.output.tap = &c.afterLog
	if err := c.after.boot(); err != nil {
		return nil, err
	}
	c.before = s.newFork()
	c.before.output.tap = &c.beforeLog
	if err := c.before.boot(); err != nil {
		c.after.close()
		return nil, err
	}
	defer c.before.close()

	r := reply{pictureArgs: picture}
	goal := s.now
	if s.shortfall.Stop == (place{s.branch.id, s.now.at}) {
		goal = s.branch.momentAt(s.shortfall.Goal)
	}
	isComplete := c.play(ctx, call, goal) == nil
	if failure := c.after.game.Status().Error; failure != nil && failure.Unbuilt {
		c.after.close()
		return tool.Failure(object{
			{"session_id", s.id}, {"frame", s.now.frame}, {"state", s.game.Status().State}, {"reloaded", false}, {"error", failure},
		})
	}
	c.after.output.tap = nil
	c.report(&r)
	if !isComplete {
		r.extra.put("incomplete", true)
	} else if s.game.Status().State == Failed {
		r.extra.put("error_gone", c.after.game.Status().State != Failed)
	}
	s.close()
	s.run = c.after
	s.shortfall = shortfall{place{s.branch.id, s.now.at}, goal.at}
	s.publish()
	return s.answer(r)
}
