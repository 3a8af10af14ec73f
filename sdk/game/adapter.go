package game

import (
	"context"
	"encoding/json"
	"image"
	"slices"
)

// framesPerProgress is how often a batch says how far it is.
const framesPerProgress = 15

// adapter is a [Game] as a [Runner].
type adapter struct {
	game     Game
	controls Controls
	// pointer is where it was last put. Only a game that cannot save may leave it there by name, as a
	// snapshot would not hold this.
	pointer image.Point
	digests digestTaker
	probes  armedProbes
}

// FrameByFrame boots a [Game], and returns it as a [Runner].
func (e *Engine) FrameByFrame(ctx context.Context, boot Boot, bootGame func(Launch, *Files, *Output) (Game, error)) (Runner, Ran, error) {
	var listener Listener
	isProbed := !boot.Probe.IsZero()
	if isProbed { // frame 0 is run again, and speaks then
		listener = boot.Output.SendTo(nil)
	}
	g, err := bootGame(boot.Launch, boot.Files, boot.Output)
	if isProbed {
		boot.Output.SendTo(listener)
	}
	if err != nil {
		return nil, Ran{}, err
	}
	a := &adapter{game: g, controls: Controls{e.Buttons, e.Features & (SecondPlayer | Mouse | Keyboard | Typing)}, digests: newDigestTaker(g, e.MemorySize)}
	ran, err := a.probed(ctx, boot.Probe, func(ran *Ran) error {
		if restarter, ok := g.(Restarter); ok && isProbed {
			a.pauseAt(boot.Probe.PauseAt)
			restarter.Restart()
			a.noteCost(ran)
		}
		return nil
	})
	if err != nil {
		g.Close()
		return nil, ran, err
	}
	if !ran.Status.IsInsideFrame() {
		ran.Digests = []Digest{{0, a.digests.take()}}
	}
	return a, ran, nil
}

// Of returns the game that a runner from [Engine.FrameByFrame] plays, and nil for any other runner.
func Of(r Runner) Game {
	if a, ok := r.(interface{ Game() Game }); ok {
		return a.Game()
	}
	return nil
}

func (a *adapter) Game() Game                                   { return a.game }
func (a *adapter) Picture(context.Context) (image.Image, error) { return a.game.Picture(), nil }
func (a *adapter) Close()                                       { a.game.Close() }

func (a *adapter) Run(ctx context.Context, batch Batch) (Ran, error) {
	return a.probed(ctx, batch.Probe, func(ran *Ran) error {
		if speaker, ok := a.game.(Speaker); ok {
			if speaker.Listen(batch.IsHeard); batch.IsHeard {
				defer func() { ran.Sound = speaker.TakeSound() }()
			}
		}
		status := a.game.Status()
		if status.State == Break {
			a.game.(Debugger).Resume()
			status = a.game.Status()
		}
		status, err := a.runSpans(ctx, &batch, status, ran)
		if ran.Frames > 0 && batch.Digests && !status.IsInsideFrame() {
			a.digests.add(ran)
		}
		if len(batch.Watch) > 0 && !batch.WatchesEachFrame {
			ran.Samples = []Sampled{{ran.Frames, a.evaluate(Question{batch.Watch, 1, batch.IsLenient})}}
		}
		return err
	})
}

func (a *adapter) runSpans(ctx context.Context, batch *Batch, status Status, ran *Ran) (Status, error) {
	total, digestAt := batch.Frames(), batch.DigestAt
	for i := range batch.Spans {
		span := &batch.Spans[i]
		held, err := a.frameInput(&span.Input)
		for range span.Frames {
			if err != nil || ctx.Err() != nil || !status.CanGoOn() {
				return status, err
			}
			if span.Pilot != "" {
				if held, err = a.askPilot(span.Pilot, ran); err != nil {
					return status, err
				}
			}
			if ran.Frames++; ran.Frames == total {
				a.pauseAt(batch.Probe.PauseAt)
			}
			a.game.Step(held)
			status = a.game.Status()
			isAsked := len(digestAt) > 0 && digestAt[0] == ran.Frames
			if isAsked {
				digestAt = digestAt[1:]
			}
			if !status.IsInsideFrame() && (isAsked || batch.Digests && a.digests.isDue()) {
				a.digests.add(ran)
			}
			if a.observe(batch, status, ran) || status.State != Ready {
				return status, nil
			}
		}
	}
	return status, nil
}

// observe does what a batch asks for after each frame, and reports whether its Until stops it.
func (a *adapter) observe(batch *Batch, status Status, ran *Ran) (stop bool) {
	a.noteCost(ran)
	if batch.WatchesEachFrame {
		values := a.evaluate(Question{batch.Watch, 1, false})
		if last := len(ran.Samples) - 1; last < 0 || !slices.EqualFunc(values, ran.Samples[last].Values, Value.Equal) {
			ran.Samples = append(ran.Samples, Sampled{ran.Frames, values})
		}
	}
	if batch.Progress != nil && ran.Frames%framesPerProgress == 0 {
		batch.Progress(ran.Frames)
	}
	if ran.Until = nil; len(batch.Until) == 0 || status.IsInsideFrame() {
		return false
	}
	ran.Until = a.evaluate(Question{batch.Until, 0, batch.IsLenient})
	return batch.IsStoppedBy(ran.Until)
}

// Equal reports whether two values are the same, or fail in the same words.
func (v Value) Equal(other Value) bool {
	if v.Err != nil || other.Err != nil {
		return v.Err != nil && other.Err != nil && v.Err.Error() == other.Err.Error()
	}
	return string(v.JSON) == string(other.JSON)
}

func (a *adapter) askPilot(pilot string, ran *Ran) (FrameInput, error) {
	value, err := a.game.(Evaluator).Evaluate(pilot, PilotDepth)
	input, err := a.controls.InputOf(Value{JSON: value, Err: err})
	if err != nil {
		return FrameInput{}, &Refusal{err}
	}
	ran.Inputs = append(ran.Inputs, input)
	return a.frameInput(&input)
}

func (a *adapter) frameInput(input *Input) (held FrameInput, err error) {
	for player, names := range [...][]string{input.Buttons, input.Player2} {
		for _, name := range names {
			bit := slices.Index(a.controls.Buttons, name)
			if bit >= maskSize {
				return held, Refuse("%s is button %d, and an engine that steps a frame at a time can take only %d", name, bit+1, maskSize)
			}
			held.Buttons[player] |= 1 << bit
		}
	}
	if m := input.Mouse; m != nil {
		if _, saves := a.game.(Saver); m.X == nil && saves {
			return held, Refuse("this game's mouse needs x and y")
		} else if m.X != nil {
			a.pointer = image.Pt(*m.X, *m.Y)
		}
		held.Pointer = &Pointer{a.pointer.X, a.pointer.Y, m.Buttons, m.Wheel}
	}
	for _, key := range input.Keys {
		held.Keys = append(held.Keys, plainKey(key))
	}
	held.Text = input.Text
	return held, nil
}

// errUnworded stands for the error of an expression in a rough question.
var errUnworded = Refuse("it fails")

func (a *adapter) evaluate(q Question) []Value {
	values := make([]Value, len(q.Expressions))
	if batch, ok := a.game.(BatchEvaluator); ok && q.IsRough {
		texts := make([]json.RawMessage, len(values))
		batch.EvaluateEach(q.Expressions, q.Depth, texts)
		for i, text := range texts {
			if values[i].JSON = text; text == nil {
				values[i].Err = errUnworded
			}
		}
	} else {
		for i, expression := range q.Expressions {
			values[i].JSON, values[i].Err = a.game.(Evaluator).Evaluate(expression, q.Depth)
		}
	}
	for i, v := range values {
		values[i].IsTrue = v.Err == nil && string(v.JSON) != "null" && string(v.JSON) != "false"
	}
	return values
}
