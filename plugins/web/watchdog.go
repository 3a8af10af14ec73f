package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	watchPeriod = 250 * time.Millisecond
	// These are CPU time, so that a busy machine does not make a slow frame an endless one.
	frameLimit, loadLimit = 8 * time.Second, 15 * time.Second
	// lateLimit is frameLimit for a frame that has had lateShare of a call's time, which is up. Another try would
	// get no further, so the choice is between that and no answer.
	lateLimit, lateShare = 3 * time.Second, tool.WorkTime * 3 / 4
	// stuckLimit is how long a page may take over one command, whatever it waits for.
	stuckLimit = 2 * time.Minute
)

// watchdog follows one command.
type watchdog struct {
	began time.Time
	// cpu is the page's when it was first looked at.
	cpu time.Duration
}

// hasStoppedCode looks at the page, and ends its code if that has run for too long.
func (w *watchdog) hasStoppedCode(r *runner) bool {
	if w.began.IsZero() {
		w.began = time.Now()
	}
	if time.Since(w.began) > stuckLimit {
		r.fail(fmt.Errorf("the page has not answered for %v", stuckLimit))
	}
	cpu := r.cpuTime()
	if w.cpu == 0 || cpu < w.cpu {
		w.cpu = cpu
	}
	limit := max(time.Duration(float64(r.limit)*r.share), time.Second)
	select {
	case <-r.isLate:
		if time.Since(w.began) > lateShare {
			limit = min(limit, lateLimit)
		}
	default:
	}
	return r.debugger.paused == nil && cpu-w.cpu > limit && r.stopEndlessCode(limit)
}

// cpuTime returns that of the page's main thread, which answers even from inside a loop, or else 0.
func (r *runner) cpuTime() time.Duration {
	ctx, cancel := context.WithTimeout(r.ctx, 4*watchPeriod)
	defer cancel()
	var answer struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	_ = r.tab.Call(ctx, "Performance.getMetrics", nil, &answer) // it is asked again soon
	for _, metric := range answer.Metrics {
		if metric.Name == "ThreadTime" {
			return time.Duration(metric.Value * float64(time.Second))
		}
	}
	return 0
}

// stopEndlessCode pauses the page a few times. The loop is in the innermost call that is there each time.
func (r *runner) stopEndlessCode(limit time.Duration) bool {
	const looks = 6
	var common []callFrame
	for look := range looks {
		if look > 0 {
			_ = r.tab.Call(r.ctx, "Debugger.resume", nil, nil) // the next pause tells
			time.Sleep(2 * time.Millisecond)
		}
		r.send("Debugger.pause", nil)
		select {
		case p := <-r.pauses:
			common = sharedCalls(common, p.CallFrames)
		case <-time.After(5 * time.Second):
			r.fail(errors.New("the page is stuck where it cannot be stopped"))
			return false
		}
	}
	r.isHalted = true
	place, stack := source.Fold(r.callsOf(common))
	r.debugger.crash = &game.Position{Line: place.Line, Stack: stack}
	r.status = game.Status{State: game.Failed, FPS: r.options.FPS, Error: &game.Error{
		Message: fmt.Sprintf("the frame never ends: this code has run for over %v", limit), File: place.File, Line: place.Line.Line, Source: place.Source, Stack: stack,
	}}
	r.ask("halt", nil)
	r.call("Debugger.resume", params{"terminateOnResume": true}, nil)
	return true
}

// sharedCalls returns the outer calls that two stacks have in common, as the first has them.
func sharedCalls(first, second []callFrame) []callFrame {
	if len(first) == 0 {
		return second
	}
	shared := 0
	for shared < min(len(first), len(second)) && first[len(first)-1-shared].FunctionLocation == second[len(second)-1-shared].FunctionLocation {
		shared++
	}
	return slices.Clone(first[len(first)-max(shared, 1):])
}
