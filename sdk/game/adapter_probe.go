package game

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
)

// armedProbes is what is looking inside a game now.
type armedProbes struct {
	disarm     []func()
	isProfiled bool
	// isCovered lasts, and reached has the lines that have yet to be reported.
	isCovered bool
	reached   []Line
}

// probed does work under a probe, and says what came of it.
func (a *adapter) probed(ctx context.Context, probe Probe, work func(*Ran) error) (ran Ran, err error) {
	if !probe.IsZero() {
		err = a.arm(ctx, probe, &ran)
	}
	if err == nil {
		err = work(&ran)
	}
	for _, disarm := range slices.Backward(a.probes.disarm) {
		disarm()
	}
	ran.Status, ran.Reached = a.status(), a.probes.reached
	a.probes = armedProbes{isCovered: a.probes.isCovered}
	return ran, err
}

func (a *adapter) status() Status {
	status := a.game.Status()
	if g, ok := a.game.(Debugger); ok && status.State == Break {
		status.Pause = g.PausedAt()
	}
	return status
}

func (a *adapter) arm(ctx context.Context, probe Probe, ran *Ran) error {
	p := &a.probes
	if g, ok := a.game.(Coverer); ok && probe.Cover && !p.isCovered {
		p.isCovered = true
		g.Cover(func(line Line) { p.reached = append(p.reached, line) })
	}
	if g, ok := a.game.(Debugger); ok && (len(probe.Breakpoints) > 0 || probe.Motion != "") {
		p.disarm = append(p.disarm, g.Arm(ctx, probe.Breakpoints, cmp.Or(probe.Motion, Continue)))
	}
	if probe.Profile {
		stop := a.game.(Profiler).Profile(ctx)
		p.isProfiled, p.disarm = true, append(p.disarm, func() { ran.Costs = stop() })
	}
	if probe.Writes != nil {
		return a.findWrites(ctx, *probe.Writes, ran)
	}
	return nil
}

// findWrites describes only the writes that are still among the last when it is disarmed.
func (a *adapter) findWrites(ctx context.Context, target Target, ran *Ran) error {
	type sighting struct {
		frame    int
		describe func() Write
	}
	var last []sighting
	stop, err := a.game.(WriteFinder).FindWrites(ctx, target, func(describe func() Write) {
		if last = append(last, sighting{ran.Frames, describe}); len(last) > target.Limit {
			last = slices.Delete(last, 0, 1)
		}
	})
	if err != nil {
		return refusal(err)
	}
	a.probes.disarm = append(a.probes.disarm, func() {
		stop()
		for _, s := range last {
			ran.Writes = append(ran.Writes, FrameWrite{s.frame, s.describe()})
		}
	})
	return nil
}

// pauseAt is for the next frame. point may be nil.
func (a *adapter) pauseAt(point json.RawMessage) {
	if point != nil {
		a.probes.disarm = append(a.probes.disarm, a.game.(Debugger).PauseAt(point))
	}
}

func (a *adapter) noteCost(ran *Ran) {
	if a.probes.isProfiled {
		ran.FrameCosts = append(ran.FrameCosts, a.game.(Profiler).FrameCost())
	}
}
