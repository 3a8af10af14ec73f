package lockstep

import (
	"context"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

type checkArgs struct {
	gameArgs
	Seconds float64 `json:"seconds" default:"8" min:"2" max:"30" help:"of game time"`
}

// TimeLimit implements [tool.TimeLimiter], for an engine that cannot run faster than the clock.
func (a checkArgs) TimeLimit() time.Duration {
	const toStart = 10 * time.Second
	return toStart + time.Duration(a.Seconds*float64(time.Second))
}

func (b *Backend) bootCheckTool() *tool.Tool {
	return declare(b.engine, tool.Spec{
		Name:        "boot_check",
		Description: "Run a GAME with no input and no session, and report any error.",
		Doc:         "Returns `{ok, frame, error, log}`, as an error when it is not `ok`. The seed is 1.",
		ReadOnly:    true,
	}, func(ctx context.Context, call *tool.Call, a checkArgs) (*tool.Result, error) {
		launch, err := b.engine.newLaunch(call, a.gameArgs, 1)
		if err != nil {
			return nil, err
		}
		launch.IsCheck = true
		r, err := b.start(launch)
		if err != nil {
			return nil, err
		}
		defer r.close()
		const rounding = 1e-6
		left := a.Seconds
		for ; left > rounding && r.isReady() && ctx.Err() == nil; left -= 1 / float64(r.game.Status().FPS) {
			r.step(Input{})
			call.Progress(a.Seconds-left, a.Seconds, "")
		}
		failure := r.game.Status().Error
		result := object{{"ok", failure == nil}, {"frame", r.now.frame}, {"error", failure}}
		if left > rounding && r.isReady() {
			result.put("incomplete", true)
		}
		if r.output.take(&result); failure != nil {
			return tool.Failure(result)
		}
		return tool.JSON(result)
	}, b.engine.gameRefinements(false)...)
}
