package lockstep

import (
	"context"
	"errors"
	"slices"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// framesPerReport is how often a long step passes on its progress and its log.
const framesPerReport = 15

// observerArgs say when to stop and what to report.
type observerArgs struct {
	Until string   `json:"until" help:"expression: stop early, after the first frame where it holds"`
	Watch []string `json:"watch" max:"64" help:"expressions to report at the end"`
}

const playDoc = "Returns the status, with `reached` for `until` and `values` for `watch`. " +
	"A button held in two steps in a row is one press. " +
	"An expression that fails refuses the call, and the frames are taken back. After an error in the GAME itself, it has `\"[error: ...]\"` instead."

func (b *Backend) stepTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		step
		observerArgs
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name: "step", Description: "Hold buttons and run frames.", Doc: playDoc,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			return s.play(ctx, call, play{steps: []step{a.step}, observerArgs: a.observerArgs, pictureArgs: a.pictureArgs})
		})
	}, slices.Concat(b.engine.stepRefinements(""), b.engine.omitUnless(Expressions, "", "until", "watch"))...)
}

func (b *Backend) playTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		Steps []step `json:"steps" required:"true" min:"1" max:"200"`
		observerArgs
		Strip int `json:"strip" min:"0" max:"24" help:"show this many frames side by side" doc:"They are evenly spaced and end on the last. The result lists them in \u0060strip\u0060."`
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name: "play", Description: "Run a list of steps in one call.", Doc: playDoc,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			return s.play(ctx, call, play{a.Steps, a.Strip, a.observerArgs, a.pictureArgs})
		})
	}, slices.Concat(b.engine.stepRefinements("steps[]."), b.engine.omitUnless(Expressions, "", "until", "watch"))...)
}

// play is one call of step or play.
type play struct {
	steps []step
	strip int
	observerArgs
	pictureArgs
}

func (p play) frames() (total int) {
	for _, s := range p.steps {
		total += s.Frames
	}
	return total
}

func (s *session) play(ctx context.Context, call *tool.Call, p play) (*tool.Result, error) {
	mark := s.bookmark()
	film := newFilm(s.now, p.frames(), p.strip)
	r := reply{pictureArgs: p.pictureArgs}

	var reached bool
	var err error
	s.armed(ctx, func(Debugger) {
		s.finishFrame()
		reached, err = s.runSteps(ctx, call, p, film)
	})
	if p.Until != "" {
		r.extra.put("reached", reached)
	}
	if !reached && s.isReady() && s.now.frame < mark.now.frame+p.frames() {
		r.extra.put("incomplete", true)
	}
	if err == nil && len(p.Watch) > 0 {
		var values object
		if values, err = s.evaluateAll("watch", p.Watch, 1); err == nil {
			r.extra.put("values", values)
		} else if s.game.Status().State == Failed {
			// The game's own error is the news, and may well be the cause.
			r.extra.put("values", s.evaluateEach(p.Watch))
			err = nil
		}
	}
	if err != nil {
		err = errors.Join(err, s.undo(mark))
		s.publish()
		return nil, err
	}
	if p.strip > 0 {
		if err := film.finish(ctx, s.run, &r); err != nil {
			return nil, err
		}
	}
	s.publish()
	return s.answer(r)
}

// runSteps plays until the steps are done, until holds, the game stops, ctx ends or a person
// takes over.
func (s *session) runSteps(ctx context.Context, call *tool.Call, p play, film *film) (reached bool, err error) {
	first, total := s.now.frame, p.frames()
	for _, step := range p.steps {
		input := s.engine.inputOf(step)
		s.showInput(step)
		for range step.Frames {
			if ctx.Err() != nil || !s.isReady() || s.events.TakenOver() {
				return false, nil
			}
			s.step(input)
			film.see(s.run)
			if p.Until != "" && !s.isInsideFrame() {
				if reached, err = s.holds("until", p.Until); reached || err != nil {
					return reached, err
				}
			}
			done := s.now.frame - first
			if done%framesPerReport == 0 {
				call.Progress(float64(done), float64(total), "")
				s.showLog()
			}
			if done < total && s.events.WantsFrameAfter(done) {
				s.events.ShowFrame(s.now.frame, s.game.Picture())
			}
		}
	}
	return false, nil
}
