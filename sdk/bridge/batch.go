package bridge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
)

// A batch goes to the script in legs of about legTime, which is how it stops soon without the script
// having to listen. What a probe finds is costly to send, so those legs are longer. So are the later
// ones of new play, which nothing but its caller interrupts.
const (
	legTime       = 200 * time.Millisecond
	probedLegTime = time.Second
	// mostPlainFrames bounds a leg for a script that does not watch the clock, as frames may turn slow.
	mostPlainFrames = 60
)

// Run implements [game.Runner].
func (r *Runner) Run(ctx context.Context, batch game.Batch) (ran game.Ran, err error) {
	r.picture.isGood, ran.Status = false, r.status
	total, isPaused := batch.Frames(), r.status.State == game.Break
	for goesOn := isPaused || total > 0 && r.status.CanGoOn() && ctx.Err() == nil; goesOn; {
		var isStopped bool
		if isStopped, err = r.runLeg(ctx, &batch, &ran); err != nil && !game.IsRefusal(err) {
			return game.Ran{}, err
		}
		goesOn = err == nil && !isStopped && ran.Frames < total && ran.Status.State == game.Ready && ctx.Err() == nil
		if goesOn && batch.Progress != nil {
			batch.Progress(ran.Frames)
		}
	}
	if failure := r.finish(ctx, &batch, &ran); failure != nil {
		return game.Ran{}, failure
	}
	return ran, err
}

// finish finds out what the batch asks of its last frame, where the script has not said.
func (r *Runner) finish(ctx context.Context, batch *game.Batch, ran *game.Ran) (err error) {
	if batch.Digests && ran.Frames > 0 && !r.can["digest"] {
		err = r.addDigest(ctx, ran, nil)
	}
	if err != nil || len(batch.Watch) == 0 || batch.WatchesEachFrame {
		return err
	}
	if last := len(ran.Samples) - 1; last >= 0 && ran.Samples[last].Frame == ran.Frames {
		ran.Samples = ran.Samples[last:]
		return nil
	}
	values, err := r.evaluate(ctx, game.Question{Expressions: batch.Watch, Depth: 1, IsRough: batch.IsLenient})
	ran.Samples = []game.Sampled{{Frame: ran.Frames, Values: values}}
	return err
}

// runLeg sends one message, and reports whether the batch's Until stops it.
func (r *Runner) runLeg(ctx context.Context, batch *game.Batch, ran *game.Ran) (isStopped bool, err error) {
	from, frames := ran.Frames, r.legFrames(batch, ran.Frames)
	message, err := r.legMessage(ctx, batch, from, frames)
	if err != nil {
		return false, err
	}
	var answer outcome
	began, wasPaused := time.Now(), r.status.State == game.Break
	refusal := r.Call(ctx, "run", message, &answer)
	if r.picture.isGood = false; refusal != nil && !game.IsRefusal(refusal) {
		return false, refusal
	}
	if r.flight != nil && r.flight.refusal != nil {
		refusal = r.flight.refusal
	}
	switch given := answer.Frames; {
	case given == nil && refusal != nil:
	case given == nil || *given < 0 || *given > frames:
		return false, fmt.Errorf(`%s's answer to run must have "frames": how many of the %d began`, r.program.Name, frames)
	case *given == 0 && refusal == nil && !wasPaused:
		return false, fmt.Errorf(`%s answered run with "frames":0; a frame counts once it has begun, even if it fails`, r.program.Name)
	default:
		ran.Frames += *given
		r.frameTime = time.Since(began) / time.Duration(max(*given, 1))
	}
	if err := answer.checkFrames(ran.Frames-from, len(message.Watch)); err != nil {
		return false, fmt.Errorf("%s's answer to run %w", r.program.Name, err)
	}
	if r.flight != nil {
		r.flight, ran.Inputs = nil, append(ran.Inputs, r.flight.inputsOf(ran.Frames-from)...)
	}
	if err := r.gatherFrom(from, ran, &answer, batch.Probe); err != nil {
		return false, err
	}
	if err := r.observe(ctx, batch, ran, &answer, ran.Frames > from); err != nil {
		return false, err
	}
	return batch.IsStoppedBy(ran.Until), refusal
}

// legFrames returns how many frames to ask for, after some have run.
func (r *Runner) legFrames(batch *game.Batch, done int) int {
	frames := batch.Frames() - done
	if !r.can["batch"] {
		frames = min(frames, mostPlainFrames, 1+int(legTime/max(r.frameTime, time.Microsecond)))
		if r.frameTime == 0 || len(batch.Until) > 0 || batch.WatchesEachFrame || pilotOf(batch) != "" {
			frames = min(frames, 1)
		}
	}
	if next, _ := slices.BinarySearch(batch.DigestAt, done+1); next < len(batch.DigestAt) && (!r.can["batch"] || !r.can["digest"]) {
		frames = min(frames, batch.DigestAt[next]-done)
	}
	// The last frame is a leg of its own, so that the script need not know which that is.
	if batch.Probe.PauseAt != nil && frames > 1 && done+frames == batch.Frames() {
		frames--
	}
	return frames
}

func pilotOf(batch *game.Batch) string {
	if len(batch.Spans) == 0 {
		return ""
	}
	return batch.Spans[0].Pilot
}

func (r *Runner) legMessage(ctx context.Context, batch *game.Batch, from, frames int) (m runMessage, err error) {
	probe := batch.Probe
	if from+frames < batch.Frames() {
		probe.PauseAt = nil
	}
	m = runMessage{IsFirst: batch.IsFirst, Probe: probeOf(probe)}
	if m.Spans, err = r.spansOf(batch.Spans, from, frames); err != nil {
		return m, err
	}
	_, isDigestDue := slices.BinarySearch(batch.DigestAt, from+frames)
	m.Digest = r.can["digest"] && (batch.Digests || isDigestDue)
	pilot := pilotOf(batch)
	if r.flight = nil; pilot != "" && frames > 0 {
		r.flight = &flight{}
	}
	if !r.can["batch"] {
		if r.flight != nil {
			m.Spans[0].Input, err = r.askPilot(ctx, pilot)
		}
		return m, err
	}
	m.Pilot, m.Until, m.IsLenient, m.Watch, m.WatchesEachFrame = pilot, batch.Until, batch.IsLenient, batch.Watch, batch.WatchesEachFrame
	if m.Milliseconds = int(legTime.Milliseconds()); probe.Profile || probe.Writes != nil {
		m.Milliseconds = int(probedLegTime.Milliseconds())
	} else if batch.IsFirst {
		m.Milliseconds = int(min(legTime+2*time.Duration(from)*r.frameTime, probedLegTime).Milliseconds())
	}
	for _, frame := range batch.DigestAt {
		if r.can["digest"] && frame > from && frame <= from+frames {
			m.DigestAt = append(m.DigestAt, frame-from)
		}
	}
	return m, nil
}

// spansOf returns some frames of a batch, as a script takes them.
func (r *Runner) spansOf(all []game.Span, skipped, frames int) ([]span, error) {
	spans := []span{}
	for _, s := range all {
		count := min(s.Frames-skipped, frames)
		if skipped = max(skipped-s.Frames, 0); count <= 0 {
			continue
		}
		input, err := r.withKeyCodes(s.Input)
		if err != nil {
			return nil, err
		}
		spans, frames = append(spans, span{count, input}), frames-count
	}
	return spans, nil
}

// observe does after a leg what the script has not.
func (r *Runner) observe(ctx context.Context, batch *game.Batch, ran *game.Ran, answer *outcome, hasRun bool) (err error) {
	_, isDigestDue := slices.BinarySearch(batch.DigestAt, ran.Frames)
	if hasRun && (isDigestDue || batch.Digests && r.can["digest"]) {
		if err := r.addDigest(ctx, ran, answer.Digest); err != nil {
			return err
		}
	}
	if r.can["batch"] {
		if ran.Until = valuesOf(answer.Until); len(ran.Until) != len(batch.Until) || ran.Status.IsInsideFrame() {
			ran.Until = nil
		}
		if ran.Until == nil && len(batch.Until) > 0 && hasRun && !ran.Status.IsInsideFrame() {
			return fmt.Errorf(`%s can "batch", so its answer to run must have a value in "until" for each expression`, r.program.Name)
		}
		return nil
	}
	if hasRun && batch.WatchesEachFrame {
		values, err := r.evaluate(ctx, game.Question{Expressions: batch.Watch, Depth: 1})
		if err != nil {
			return err
		}
		ran.Samples = append(ran.Samples, game.Sampled{Frame: ran.Frames, Values: values})
	}
	if ran.Until = nil; len(batch.Until) > 0 && hasRun && !ran.Status.IsInsideFrame() {
		ran.Until, err = r.evaluate(ctx, game.Question{Expressions: batch.Until, IsRough: batch.IsLenient})
	}
	return err
}

// addDigest gives the last frame the script's digest or, from one that has none, that of its picture.
func (r *Runner) addDigest(ctx context.Context, ran *game.Ran, given *checksum) error {
	if last := len(ran.Digests) - 1; ran.Status.IsInsideFrame() || last >= 0 && ran.Digests[last].Frame == ran.Frames {
		return nil
	}
	var sum uint32
	switch {
	case !r.can["digest"]:
		shown, err := r.Picture(ctx)
		if err != nil {
			return err
		}
		sum = game.Checksum(shown)
	case given == nil:
		return fmt.Errorf(`%s can "digest", so it must answer with one at boot, and when a run asks`, r.program.Name)
	default:
		sum = uint32(*given)
	}
	ran.Digests = append(ran.Digests, game.Digest{Frame: ran.Frames, Sum: sum})
	return nil
}
