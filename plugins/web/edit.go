package web

import (
	"context"
	"encoding/json"

	"github.com/playhead-dev/playhead/sdk/game"
)

// edit runs code. Whatever that begins to load has arrived before the next frame.
func (r *runner) edit(ctx context.Context, code string, probe game.Probe) (game.Ran, error) {
	r.ctx = ctx
	e := r.parse(code)
	r.bind(e.names, true)
	r.moment++
	r.site.MayReachOut.Store(r.output.IsHeard()) // an edit that is played again is not heard
	if r.debugger.paused != nil {
		value := r.explain(e, r.valueInPause(e, 2, false))
		if r.isSpoilt = true; value.Err != nil && r.err == nil {
			return game.Ran{}, &game.Refusal{Err: value.Err}
		}
		return game.Ran{Status: r.status, Values: []json.RawMessage{value.JSON}}, r.err
	}
	return r.probed(probe, func(ran *game.Ran) error {
		var result pageValue
		var got report
		r.limit = frameLimit
		r.debugger.beginFrame(game.Probe{}, false)
		r.arm()
		r.ask("expectInput", nil, r.devices.virtual, r.output.IsHeard())
		wasHalted := r.isHalted
		if r.ask("edit", &result, e.code); r.isHalted && !wasHalted {
			return game.Refuse("it never ends")
		}
		if result.IsMalformed {
			return &game.Refusal{Err: r.explain(e, result).Err}
		}
		r.drive("rest", &got)
		got = r.follow(got)
		// An error in an edit's handlers is no frame's, and must not replace the status of the one before.
		status := r.status
		r.status.State = game.Failed
		r.absorb(&got, ran)
		if r.status = status; result.Error != "" {
			return &game.Refusal{Err: r.explain(e, result).Err}
		}
		if !result.IsNothing {
			ran.Values = []json.RawMessage{json.RawMessage(result.JSON)}
		}
		return nil
	})
}
