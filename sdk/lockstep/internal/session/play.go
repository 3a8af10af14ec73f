package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// Play is one call of step or play.
type Play struct {
	Steps []verbs.StepArg
	Strip int
	verbs.ObserverArgs
	verbs.PictureArgs
	// Extra goes into the result. Finish, unless it is nil, may add to it, and is told whether every frame ran.
	Extra  tool.Object
	Finish func(c *run.Cursor, isWhole bool, extra *tool.Object) error
}

// playing is a [Play] under way.
type playing struct {
	*Session
	cursor *run.Cursor
	call   *tool.Call
	// spans are those that are left.
	spans       []game.Span
	done, total int
	batch       game.Batch
	film        *film
	// last is what came of the last batch.
	last           game.Ran
	repeatedErrors int
	// pictureDue paces the viewer's pictures, for an engine whose pictures are costly.
	pictureDue time.Time
}

// Play runs steps. When it is refused, their frames are taken back.
func (s *Session) Play(ctx context.Context, call *tool.Call, p Play) (*tool.Result, error) {
	w, err := s.prepare(ctx, call, p)
	if err != nil {
		return nil, err
	}
	mark := s.Bookmark()
	r := Reply{PictureArgs: p.PictureArgs, Extra: p.Extra}
	if err = w.run(ctx); err == nil {
		err = w.report(ctx, p, &r)
	}
	if err == nil && p.Finish != nil {
		err = p.Finish(w.cursor, w.done == w.total, &r.Extra)
	}
	if err != nil {
		s.Undo(mark)
		_, _ = s.CatchUp(ctx) // for the viewer; the next call goes on with it
		s.Publish(ctx)
		return nil, err
	}
	if w.last.IsReached() && w.cursor.Status.State != game.Break {
		w.markUntil(p)
	}
	if p.Strip > 0 {
		s.Publish(ctx)
		w.film.finish(ctx, s.Run, &r)
	}
	return s.Answer(ctx, r)
}

// markUntil marks the step in which until came to hold. A pilot's frames have no one input to hold for longer.
func (w *playing) markUntil(p Play) {
	took := w.done
	for _, step := range p.Steps {
		if took <= step.Frames && took > 0 && step.Pilot == "" {
			w.Mark(w.Now.At-took, step.Frames, replay.Aim{Until: p.Until})
		}
		took -= step.Frames
	}
}

// prepare refuses what can be seen to be wrong before any frame has run.
func (s *Session) prepare(ctx context.Context, call *tool.Call, p Play) (w *playing, err error) {
	w = &playing{Session: s, call: call, batch: game.Batch{Probe: game.Probe{Breakpoints: s.Breakpoints}}}
	if w.cursor, err = s.LiveFor(ctx, w.batch.Probe); err != nil {
		return nil, err
	}
	if p.Until != "" {
		if w.batch.Until, err = run.Distinct("until", []string{p.Until}); err != nil {
			return nil, err
		}
	}
	if w.batch.Watch, err = run.Distinct("watch", p.Watch); err != nil {
		return nil, err
	}
	needsExpressions := p.Until != "" || len(p.Watch) > 0
	for i, step := range p.Steps {
		if err := w.add(step); err != nil && len(p.Steps) > 1 {
			return nil, tool.BadArguments("steps[%d]: %v", i, err)
		} else if err != nil {
			return nil, tool.BadArguments("%v", err)
		}
		needsExpressions = needsExpressions || step.Pilot != ""
	}
	if needsExpressions {
		if err := s.Need(ctx, game.Expressions); err != nil {
			return nil, err
		}
	}
	w.film = newFilm(s.Now, w.total, p.Strip)
	return w, w.cursor.CheckNames(ctx, "until", p.Until)
}

func (w *playing) add(step verbs.StepArg) error {
	w.total += step.Frames
	if step.Pilot != "" {
		if w.spans = append(w.spans, game.Span{Frames: step.Frames, Pilot: step.Pilot}); !step.Equal(&game.Input{}) {
			return errors.New("a pilot gives the whole input, so leave out the rest of it, or have the pilot give it")
		}
		return nil
	}
	input, err := w.cursor.Controls.Settle(step.Input)
	for _, s := range timeline.OfStep(input, step.Frames) {
		w.spans = append(w.spans, game.Span{Input: s.Held(), Frames: s.Frames})
	}
	return err
}

// run plays until the steps are done, until holds, the game stops, ctx ends or a person takes over.
func (w *playing) run(ctx context.Context) error {
	ctx, stop := w.Events.UntilTakenOver(ctx)
	defer stop()
	c, watch := w.cursor, w.batch.Watch
	w.batch.Progress = func(frames int) {
		w.call.Progress(float64(w.done+frames), float64(w.total), "")
		w.showLog()
	}
	for goesOn := c.Status.CanGoOn() || c.Status.State == game.Break; goesOn && w.done < w.total && ctx.Err() == nil; {
		batch := w.batch
		batch.Spans = w.nextSpans()
		// The values come with the last batch, to spare the engine a question. One that stops early is asked.
		if batch.Watch = nil; w.done+batch.Frames() == w.total {
			batch.Watch = watch
		}
		w.ShowInput(batch.Spans[0].Input)
		ran, err := w.Run.Play(ctx, batch, false)
		w.advance(ran)
		if game.IsRefusal(err) && batch.Spans[0].Pilot != "" {
			return run.Fails("pilot", batch.Spans[0].Pilot, w.Now.Frame, err)
		} else if game.IsRefusal(err) {
			return tool.BadArguments("the input fails at frame %d: %v", w.Now.Frame, err)
		} else if err != nil {
			return err
		}
		if len(ran.Until) > 0 && ran.Until[0].Err != nil {
			return run.Fails("until", batch.Until[0], w.Now.Frame, ran.Until[0].Err)
		}
		if err := w.film.see(ctx, c); err != nil {
			return err
		}
		if goesOn = c.Status.State == game.Ready && !ran.IsReached(); goesOn && w.done < w.total {
			w.showFrame(ctx)
		}
	}
	w.person.hasPaused = w.done < w.total && errors.Is(context.Cause(ctx), sdk.ErrPaused)
	return nil
}

// nextSpans returns those of the next batch, which ends where something is to be looked at.
func (w *playing) nextSpans() (spans []game.Span) {
	room := min(w.cursor.Room(), w.film.room(w.Now.Frame))
	chunk := w.Events.Chunk()
	if chunk > 0 {
		room = min(room, chunk-w.done%chunk)
	}
	for _, s := range w.spans {
		// The viewer shows each input as it comes.
		if room == 0 || len(spans) > 0 && (s.Pilot != "" || spans[0].Pilot != "" || chunk > 0) {
			break
		}
		s.Frames = min(s.Frames, room)
		spans, room = append(spans, s), room-s.Frames
	}
	return spans
}

func (w *playing) advance(ran game.Ran) {
	w.last, w.done, w.repeatedErrors = ran, w.done+ran.Frames, w.repeatedErrors+ran.RepeatedErrors
	for left := ran.Frames; left > 0; {
		played := min(left, w.spans[0].Frames)
		w.held = w.spans[0].Input
		if left, w.spans[0].Frames = left-played, w.spans[0].Frames-played; w.spans[0].Frames == 0 {
			w.spans = w.spans[1:]
		}
	}
}

func (w *playing) showFrame(ctx context.Context) {
	w.batch.Progress(0)
	if !w.Events.WantsFrameAfter(w.done) || time.Now().Before(w.pictureDue) {
		return
	}
	const workPerPicture = 5
	began := time.Now()
	if w.show(ctx); w.cursor.Can.HasCostlyPictures {
		w.pictureDue = began.Add(workPerPicture * time.Since(began))
	}
}

func (w *playing) report(ctx context.Context, p Play, r *Reply) (err error) {
	c, isReached := w.cursor, w.last.IsReached()
	if p.Until != "" {
		r.Extra.Put("reached", isReached)
	}
	if !isReached && w.done < w.total && (c.Status.State == game.Ready || w.done == 0 && c.Status.CanGoOn()) {
		r.Extra.Put("incomplete", true)
	}
	if w.repeatedErrors > 0 {
		r.Extra.Put("errors_repeated", w.repeatedErrors)
	}
	watch := w.batch.Watch
	if len(watch) == 0 {
		return nil
	}
	var values []game.Value
	if samples := w.last.Samples; len(samples) > 0 && len(samples[0].Values) == len(watch) {
		values = samples[0].Values
	} else if values, err = c.Evaluate(ctx, game.Question{Expressions: watch, Depth: 1}); err != nil {
		return err
	}
	// After an error in the game, that is the news, and may well be the cause.
	if i := slices.IndexFunc(values, func(v game.Value) bool { return v.Err != nil }); i >= 0 && c.Status.State != game.Failed {
		return run.Fails("watch", watch[i], w.Now.Frame, values[i].Err)
	}
	r.Extra.Put("values", run.Named(watch, values))
	return nil
}
