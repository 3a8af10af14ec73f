package web

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
)

const (
	// mostExceptionPauses is how many errors have their locals kept. One that comes in every frame would
	// otherwise slow every frame.
	mostExceptionPauses = 30
	// mostSteps bounds a motion within one line, as a minified script is one.
	mostSteps = 300
)

// pause is the protocol's Debugger.paused.
type pause struct {
	Reason     string
	CallFrames []callFrame
}

type callFrame struct {
	CallFrameID, FunctionName  string
	Location, FunctionLocation location
	ScopeChain                 []scope
	This                       remote
}

type scope struct {
	Type                       string
	Object                     remote
	StartLocation, EndLocation location
}

// leg is what one call asked of a frame. A frame that is given the same legs pauses in the same places, so
// those so far are its [game.Status.Pause].
type leg struct {
	Breakpoints []game.Breakpoint `json:"breakpoints,omitempty"`
	Motion      game.Motion       `json:"motion,omitempty"`
}

// debugger is a runner's state as regards pauses.
type debugger struct {
	points breakpoints
	// slice is the work that drives the page. It is a coroutine, so that it can wait inside a paused frame
	// while calls come and go.
	slice struct {
		next   func() (struct{}, bool)
		stop   func()
		yield  func(struct{}) bool
		report report
	}
	// legs are those of this frame so far, and ahead those that it has yet to be given.
	legs, ahead  []leg
	isFirstFrame bool
	motion       motion
	// armed are the agent's breakpoints that are placed, and lines has the one at each place.
	armed []game.Breakpoint
	lines map[location]game.Breakpoint
	// scripts is how many there were when they were placed.
	scripts int
	// awaitsScripts means that each script pauses before it runs, to be given its breakpoints.
	awaitsScripts bool

	paused *pause
	reason string
	// crash is where the game last threw an error.
	crash           *game.Position
	exceptionPauses int
	// intruder, unless it is nil, gets the pause at the start of a function that we have called ourselves.
	intruder func(*pause)
	// isLoading means that a script is paused before it runs.
	isLoading bool
}

// motion is a step by lines under way.
type motion struct {
	kind game.Motion
	// from is the line that it began on, and depth how many calls deep that was.
	from         game.Line
	depth, steps int
	// write is set for the step over a site, and is what it writes.
	write *game.Breakpoint
}

// beginFrame takes a batch's probe for its next frames.
func (d *debugger) beginFrame(probe game.Probe, isLast bool) {
	d.legs, d.ahead = []leg{{Breakpoints: probe.Breakpoints}}, nil
	if d.isFirstFrame {
		d.legs[0].Motion = probe.Motion
	}
	if d.isFirstFrame = false; isLast && json.Unmarshal(probe.PauseAt, &d.ahead) == nil && len(d.ahead) > 0 {
		d.legs, d.ahead = d.ahead[:1:1], d.ahead[1:]
	}
}

// beginLeg takes a batch's probe for the rest of a frame that is paused.
func (d *debugger) beginLeg(probe game.Probe) {
	d.legs, d.isFirstFrame = append(d.legs, leg{probe.Breakpoints, probe.Motion}), false
}

func (d *debugger) leg() leg { return d.legs[len(d.legs)-1] }

func (d *debugger) mayPause() bool { return len(d.leg().Breakpoints) > 0 || d.leg().isStep() }

func (l leg) isStep() bool { return l.Motion != "" && l.Motion != game.Continue }

// begin runs a slice, up to its end or a pause.
func (r *runner) begin(ran *game.Ran, work func() report) report {
	s := &r.debugger.slice
	s.next, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		s.yield = yield
		r.arm()
		if r.startMotion(); r.debugger.motion.kind != "" {
			r.debugger.motion.kind = game.Into
			r.call("Debugger.pause", nil, nil)
		}
		s.report = r.follow(work())
	})
	return r.proceed(ran)
}

// proceed goes on with the slice.
func (r *runner) proceed(ran *game.Ran) report {
	d := &r.debugger
	r.status = game.Status{State: game.Ready, FPS: r.options.FPS}
	r.moment++
	if _, isPaused := d.slice.next(); isPaused {
		var said report
		r.ask("takeNotes", &said.Notes)
		r.tell(&said)
		r.status.State = game.Break
		r.status.Pause, _ = json.Marshal(d.legs) // plain data
		return report{}
	}
	d.slice.stop, d.slice.yield, d.motion = nil, nil, motion{}
	if slices.ContainsFunc(d.legs, leg.isStep) {
		r.call("Debugger.setBlackboxPatterns", params{"patterns": []string{}}, nil)
	}
	r.absorb(&d.slice.report, ran)
	return d.slice.report
}

// startMotion begins that of the present leg, from where the game is.
func (r *runner) startMotion() {
	d := &r.debugger
	if d.motion = (motion{}); !d.leg().isStep() {
		return
	}
	patterns := []string{"^" + page.URL}
	for _, script := range r.scripts().All() {
		if !slices.Contains(r.scripts().Own(), script) {
			patterns = append(patterns, "^"+quote(script.URL)+"$")
		}
	}
	r.call("Debugger.setBlackboxPatterns", params{"patterns": patterns}, nil)
	if d.motion.kind = d.leg().Motion; d.paused != nil {
		place, _ := source.Fold(r.callsOf(d.paused.CallFrames))
		d.motion.from, d.motion.depth = place.Line, len(r.callsOf(d.paused.CallFrames))
	}
}

// onPause decides what a pause is for, and has the page go on.
func (r *runner) onPause(p *pause) {
	d := &r.debugger
	command := params{}
	method := "Debugger.resume"
	switch {
	case len(p.CallFrames) == 0:
	case d.intruder != nil && r.scripts().ByID(p.CallFrames[0].Location.ScriptID) == nil:
		method = "Debugger.stepInto"
	case d.intruder != nil:
		d.intruder(p)
		command["terminateOnResume"] = true
	case p.Reason == "EventListener" && !r.armScript(p) && d.motion.kind == "":
	case p.Reason == "exception" || p.Reason == "promiseRejection":
		r.noteCrash(p)
		if d.motion.kind != "" {
			method = "Debugger.stepInto"
		}
	default:
		d.paused = p
		if d.reason = r.reasonToStop(p); d.reason != "" && d.slice.yield != nil {
			r.stopAt()
		}
		method, d.paused = r.nextStep(p), nil
	}
	if r.err == nil {
		r.send(method, command)
	}
}

// armScript places the breakpoints of a script that is paused at its first statement. The browser has passed
// any that is there, so this reports whether one would have paused.
func (r *runner) armScript(p *pause) bool {
	d, frame := &r.debugger, p.CallFrames[0]
	if r.scripts().ByID(frame.Location.ScriptID) == nil {
		return false
	}
	d.isLoading = true
	r.arm()
	d.isLoading = false
	var out outcome
	if condition := d.points.conditionAt(frame.Location); condition != "" {
		r.call("Debugger.evaluateOnCallFrame", params{"callFrameId": frame.CallFrameID, "expression": "!!(" + condition + ")" + page.Mark, "silent": true}, &out)
	}
	return string(out.Result.Value) == "true"
}

// stopAt ends the present leg, and returns when the next has begun.
func (r *runner) stopAt() {
	d := &r.debugger
	if len(d.ahead) > 0 {
		d.legs, d.ahead = append(d.legs, d.ahead[0]), d.ahead[1:]
	} else if !d.slice.yield(struct{}{}) {
		return
	}
	r.arm()
	r.startMotion()
}

// reasonToStop returns why a pause is one that was asked for, if it is.
func (r *runner) reasonToStop(p *pause) string {
	d, at := &r.debugger, p.CallFrames[0].Location
	holds := func(point game.Breakpoint, reason string) string {
		if point.When == "" {
			return reason
		} else if value := r.evaluate([]string{point.When}, 0)[0]; value.Err != nil {
			return fmt.Sprintf("%s; its condition fails: %v", reason, value.Err)
		} else if value.IsTrue {
			return reason
		}
		return ""
	}
	written := d.motion.write
	if d.motion.write = nil; written == nil {
		written = r.pausedForWrite(p)
	}
	var reason string
	if written != nil {
		reason = holds(*written, "write to "+written.OnWrite)
	}
	if point, ok := d.lines[at]; ok && reason == "" {
		reason = holds(point, "breakpoint at "+point.At)
	}
	if reason == "" && r.hasMotionEnded(p) {
		reason = string(d.leg().Motion)
	}
	return reason
}

func (r *runner) isInOwnCode(p *pause) bool {
	script := r.scripts().ByID(p.CallFrames[0].Location.ScriptID)
	return script != nil && !script.PlaceOf(p.CallFrames[0].Location.Point).IsLibrary
}

func (r *runner) hasMotionEnded(p *pause) bool {
	m := &r.debugger.motion
	if m.kind == "" || !r.isInOwnCode(p) {
		return false
	}
	calls := r.callsOf(p.CallFrames)
	isElsewhere := calls[0].Line != m.from || len(calls) != m.depth
	if m.steps++; m.kind == game.Out {
		return len(calls) < m.depth || len(calls) == m.depth && isElsewhere && len(calls) == 1
	}
	return m.steps > mostSteps || isElsewhere && (m.kind == game.Into || len(calls) <= m.depth)
}

// nextStep returns the command that goes on from a pause.
func (r *runner) nextStep(p *pause) string {
	m := r.debugger.motion
	switch isOurs := r.scripts().ByID(p.CallFrames[0].Location.ScriptID) == nil; {
	case m.write != nil:
		return "Debugger.stepOver"
	case m.kind == "":
		return "Debugger.resume"
	case m.kind == game.Into && !isOurs:
		return "Debugger.stepInto"
	case m.kind == game.Out || !r.isInOwnCode(p) || len(r.callsOf(p.CallFrames)) > m.depth:
		return "Debugger.stepOut"
	}
	return "Debugger.stepOver"
}

func (r *runner) noteCrash(p *pause) {
	d := &r.debugger
	if d.exceptionPauses++; d.exceptionPauses == mostExceptionPauses {
		r.send("Debugger.setPauseOnExceptions", params{"state": "none"})
	}
	r.ask("noteThrow", nil, d.exceptionPauses >= mostExceptionPauses)
	if r.output.IsHeard() || d.exceptionPauses == 1 {
		d.crash = r.positionOf(p)
	}
}

// callsOf returns a stack, less Playhead's own calls.
func (r *runner) callsOf(frames []callFrame) (calls []source.Call) {
	for _, frame := range frames {
		if script := r.scripts().ByID(frame.Location.ScriptID); script != nil {
			calls = append(calls, source.Call{Function: frame.FunctionName, Place: script.PlaceOf(frame.Location.Point)})
		}
	}
	return calls
}
