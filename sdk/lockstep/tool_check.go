package lockstep

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

func (b *Backend) bootCheck(ctx context.Context, call *tool.Call, a verbs.CheckArgs) (*tool.Result, error) {
	r, err := b.newRun(call, a.GameArgs, 1)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.Launch.IsCheck = true
	r.Begin(game.Probe{})
	var check inquiry.Check
	err = check.Run(ctx, r, a.Seconds, progressOf(call))
	isOK := err == nil && check.Error == nil
	result := tool.Obj("ok", isOK, "frame", check.Frame, "error", check.Error, "repeats", check.Repeats)
	if err := session.Note(&result, err); err != nil {
		return nil, err
	}
	if check.Drift != nil {
		result.Put("drift", check.Drift)
	}
	if check.Budgets != nil {
		result.Put("budgets", check.Budgets)
	}
	if r.Transcript.Take(&result); !isOK {
		return tool.Failure(result)
	}
	return tool.JSON(result)
}
