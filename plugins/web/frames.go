package web

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
)

const (
	// graceTime is how long after its batch's end a frame may still take.
	graceTime = 2500 * time.Millisecond
	// mostLoads is how often a page may load itself again within one frame. After that it waits for the next.
	mostLoads = 3
)

// report is what the page's script says of a slice: some frames with one input, or a load.
type report struct {
	// Digests has one for each frame that ended, and Costs their real milliseconds.
	Digests []uint32
	Costs   []float64
	// Values are those of the slice's looks after its last frame, unless names had to be bound first.
	Values         []pageValue
	Faults         []struct{ Message, Stack string }
	RepeatedErrors int
	// Notes are pairs of a list and a line.
	Notes [][2]string
	// Destination is where the page has asked to go, and Carried what it takes along.
	Destination   string
	Carried       *page.Carried
	AreNamesStale bool
	SpentSites    []int
}

func (r *runner) Run(ctx context.Context, batch game.Batch) (game.Ran, error) {
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(graceTime, giveUp) })()
	r.ctx, r.isLate, r.isSearching = patient, ctx.Done(), batch.IsLenient
	defer func() { r.isLate, r.isSearching = nil, false }()
	r.site.MayReachOut.Store(batch.IsFirst)

	return r.probed(batch.Probe, func(ran *game.Ran) (err error) {
		b := &playing{runner: r, batch: &batch, ran: ran, stop: ctx}
		if r.status.State == game.Break {
			r.debugger.beginLeg(batch.Probe)
			if r.proceed(ran); r.status.State != game.Ready {
				b.batch.Spans = nil
			}
		}
		err = b.playSpans()
		if len(batch.Watch) > 0 && !batch.WatchesEachFrame {
			ran.Samples = []game.Sampled{{Frame: ran.Frames, Values: r.evaluate(batch.Watch, 1)}}
		}
		return err
	})
}

// probed does work under a probe, and adds what that found.
func (r *runner) probed(probe game.Probe, work func(*game.Ran) error) (ran game.Ran, err error) {
	first := r.frame
	r.debugger.isFirstFrame = true
	r.writes.target = probe.Writes
	if err = r.checkTarget(probe.Writes); err == nil {
		r.startProfile(probe)
		err = work(&ran)
		ran.Writes = r.foundWrites(first)
		r.finishProfile(probe, &ran)
	}
	if ran.Status = r.status; r.err != nil {
		return game.Ran{}, r.err
	}
	return ran, err
}

// playing is a batch under way.
type playing struct {
	*runner
	batch        *game.Batch
	ran          *game.Ran
	stop         context.Context
	slowestSlice time.Duration
	// looks are the batch's conditions, then what it watches in each frame, then the span's pilot.
	looks []look
}

// look is an expression that is evaluated after each frame.
type look struct {
	ID          int    `json:"id"`
	Depth       int    `json:"depth"`
	IsCondition bool   `json:"isCondition"`
	Was         string `json:"was"`

	*expression `json:"-"`
	value       game.Value
}

func (b *playing) playSpans() error {
	for _, text := range b.batch.Until {
		b.looks = append(b.looks, look{expression: b.parse(text), IsCondition: true})
	}
	for _, text := range b.batch.Watch {
		if b.batch.WatchesEachFrame {
			b.looks = append(b.looks, look{expression: b.parse(text), Depth: 1})
		}
	}
	if len(b.batch.Spans) > 0 && b.batch.Spans[0].Pilot != "" {
		b.looks = append(b.looks, look{expression: b.parse(b.batch.Spans[0].Pilot), Depth: game.PilotDepth})
	}
	// A search's conditions need no first look, as it minds neither their errors nor their values before its frames.
	if isReady := b.isSearching && b.areVetted(b.looks); len(b.batch.Spans) > 0 && !isReady {
		b.look(nil, true)
	}
	total := b.batch.Frames()
	for _, span := range b.batch.Spans {
		for end := b.ran.Frames + span.Frames; b.ran.Frames < end; {
			// A slice that would outlast the call would cost the runner.
			if deadline, ok := b.stop.Deadline(); ok && b.ran.Frames > 0 && time.Until(deadline)+graceTime/4 < b.slowestSlice {
				<-b.stop.Done()
			}
			if b.stop.Err() != nil || b.err != nil || !b.status.CanGoOn() {
				return nil
			}
			began := time.Now()
			if goesOn, err := b.playSlice(span, end-b.ran.Frames, total-b.ran.Frames); !goesOn {
				return err
			}
			b.slowestSlice = max(b.slowestSlice, time.Since(began))
		}
	}
	return nil
}

// areVetted reports whether looks are all conditions that this document's script may evaluate as they are.
func (r *runner) areVetted(looks []look) bool {
	mayHaveChanged := func(n name) bool { return !r.names.bound[n].isLasting && !r.names.bound[n].isWired }
	for i, l := range looks {
		if looks[i].ID = l.id; !l.IsCondition || !l.isVetted || l.in != r.scripts() || r.names.areStale || slices.ContainsFunc(l.names, mayHaveChanged) {
			return false
		}
	}
	return true
}

// playSlice runs as many of a span's frames as the page can by itself.
func (b *playing) playSlice(span game.Span, frames, leftInBatch int) (goesOn bool, err error) {
	input := span.Input
	if span.Pilot != "" {
		if input, err = b.askPilot(); err != nil {
			return false, &game.Refusal{Err: err}
		}
	}
	moves, err := b.plan(input)
	if err != nil {
		return false, &game.Refusal{Err: err}
	}
	probe, looks := b.batch.Probe, b.looks
	if slices.ContainsFunc(looks, func(l look) bool { return !l.isPlain }) {
		frames, looks = 1, nil
	}
	if b.debugger.beginFrame(probe, leftInBatch == 1); moves.isForOneFrame || b.debugger.mayPause() {
		frames = 1
	} else if probe.PauseAt != nil {
		frames = min(frames, leftInBatch-1)
	}
	first := b.ran.Frames
	b.ran.Frames, b.frame, b.moment = first+1, b.frame+1, b.moment+1
	r, isHeard := b.runner, b.output.IsHeard()
	got := b.begin(b.ran, func() (got report) {
		r.limit = frameLimit
		r.give(moves, isHeard)
		r.drive("run", &got, params{"frames": frames, "input": moves.virtual, "isHeard": isHeard, "isTimed": r.profiler.isSampling, "looks": looks})
		return got
	})
	if span.Pilot != "" {
		b.ran.Inputs = append(b.ran.Inputs, slices.Repeat([]game.Input{input}, b.ran.Frames-first)...)
	}
	if b.batch.Progress != nil {
		b.batch.Progress(b.ran.Frames)
	}
	return b.observe(first, got.Values), nil
}

func (b *playing) askPilot() (game.Input, error) {
	return game.Controls{Buttons: padButtons, Devices: features}.InputOf(b.looks[len(b.looks)-1].value)
}

// look sets the value of each look: to those that the page gave, if it did.
func (b *playing) look(given []pageValue, isFirst bool) {
	if len(given) != len(b.looks) {
		given = b.valuesOf(b.looks, isFirst)
	}
	for i, value := range given {
		l := &b.looks[i]
		if l.ID, l.Was, l.value = l.id, value.Error, b.explain(l.expression, value); !l.IsCondition && value.JSON != "" {
			l.Was = value.JSON
		}
	}
}

// observe does what the batch asks for after a slice that began after a frame, and reports whether it goes on.
func (b *playing) observe(first int, given []pageValue) (goesOn bool) {
	conditions, ran := len(b.batch.Until), b.ran
	values := func(from, to int) (values []game.Value) {
		for _, l := range b.looks[from:to] {
			values = append(values, l.value)
		}
		return values
	}
	sample := func(frame int) {
		if !b.batch.WatchesEachFrame {
			return
		}
		now := values(conditions, conditions+len(b.batch.Watch))
		if last := len(ran.Samples) - 1; last < 0 || !slices.EqualFunc(now, ran.Samples[last].Values, game.Value.Equal) {
			ran.Samples = append(ran.Samples, game.Sampled{Frame: frame, Values: now})
		}
	}
	if ran.Frames > first+1 { // until its last frame, they were as before it
		sample(first + 1)
	}
	b.look(given, false)
	sample(ran.Frames)
	if ran.Until = nil; !b.status.IsInsideFrame() {
		ran.Until = values(0, conditions)
	}
	return b.status.State == game.Ready && !b.batch.IsStoppedBy(ran.Until)
}

// follow loads the pages that a slice leads to, as part of its last frame.
func (r *runner) follow(got report) report {
	for loads := 0; got.Destination != "" && loads < mostLoads && r.err == nil; loads++ {
		r.tell(&got)
		r.leave(got.Carried)
		next := r.load(got.Destination)
		if last := len(got.Digests) - 1; last >= 0 && len(next.Digests) > 0 {
			got.Digests[last] = got.Digests[last]*31 + next.Digests[0]
		}
		next.Digests, next.Costs, next.RepeatedErrors = got.Digests, got.Costs, next.RepeatedErrors+got.RepeatedErrors
		got = next
	}
	return got
}

// tell passes on what the game has said. Its first new error becomes the status, and any others are logged.
func (r *runner) tell(got *report) {
	for _, line := range r.events.takeFailures() {
		r.output.Log(line)
	}
	for _, note := range got.Notes {
		if note[0] == game.LogList {
			r.output.Log(note[1])
		} else {
			r.output.NoteOnce(note[0], note[1])
		}
	}
	for _, fault := range got.Faults {
		place, stack := source.Fold(r.scripts().Calls(fault.Stack))
		if r.status.State == game.Failed {
			r.output.Log(fmt.Sprintf("error: %s (%s:%d)", fault.Message, place.File, place.Line.Line))
			continue
		}
		r.status.State, r.status.CarriesOn = game.Failed, true
		r.status.Error = &game.Error{Message: fault.Message, File: place.File, Line: place.Line.Line, Source: place.Source, Stack: stack}
	}
	got.Notes, got.Faults = nil, nil
}

// absorb adds a slice that has ended to what a batch came to. The first of its frames is counted already.
func (r *runner) absorb(got *report, ran *game.Ran) {
	if r.isHalted {
		r.ask("halt", got)
	}
	r.tell(got)
	for i, sum := range got.Digests {
		if i > 0 {
			ran.Frames, r.frame, r.moment = ran.Frames+1, r.frame+1, r.moment+1
		}
		ran.Digests = append(ran.Digests, game.Digest{Frame: ran.Frames, Sum: sum})
	}
	if r.profiler.isSampling {
		for _, cost := range got.Costs {
			ran.FrameCosts = append(ran.FrameCosts, cost*float64(r.options.FPS)/1000)
		}
	}
	ran.RepeatedErrors += got.RepeatedErrors
	r.names.areStale = r.names.areStale || r.names.hasCopies || got.AreNamesStale
	r.giveUpSites(got.SpentSites)
	if r.names.areStale {
		got.Values = nil
	}
	if got.Values == nil {
		r.reviewWrites()
	}
}
