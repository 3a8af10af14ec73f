package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/source"
)

// location is a point of a script.
type location struct {
	ScriptID string `json:"scriptId"`
	source.Point
}

// stops are the places in a script at which it can pause, in order.
type stops []location

// after returns the index of the first stop that is after a point.
func (s stops) after(p source.Point) int {
	i, isThere := slices.BinarySearchFunc(s, p, func(stop location, p source.Point) int { return stop.Compare(p) })
	if isThere {
		i++
	}
	return i
}

// stopsOf returns those of the game's own part of a script, which is then no longer optimised.
func (r *runner) stopsOf(script *source.Script) (all stops) {
	b := &r.debugger.points
	if known, ok := b.stops[script]; ok {
		return known
	}
	text, start := script.OwnText()
	// The browser gives a limited number at a time.
	for from := (location{script.ScriptID, script.PointAt(start)}); text != ""; from.Column++ {
		var possible struct{ Locations []location }
		if r.try("Debugger.getPossibleBreakpoints", params{"start": from}, &possible) != nil || len(possible.Locations) == 0 {
			break
		}
		all = append(all, possible.Locations...)
		if last := all[len(all)-1]; last.Compare(from.Point) < 0 { // at the end, it gives the last again
			break
		}
		from = all[len(all)-1]
	}
	all = slices.Compact(all)
	all = all[:all.after(script.PointAt(start+len(text)))]
	b.stops[script] = all
	return all
}

// purpose is what a breakpoint is for. That of a site is its number, from 1.
type purpose int

const (
	tripwire purpose = -iota
	// agents is that of the agent's own.
	agents
)

// breakpoints are those of a document. The browser allows one at a place, so that has the conditions of all.
type breakpoints struct {
	stops  map[*source.Script]stops
	wanted map[location]map[purpose]string
	placed map[location]placedBreakpoint
}

type placedBreakpoint struct{ id, condition string }

func (b *breakpoints) forget() {
	*b = breakpoints{map[*source.Script]stops{}, map[location]map[purpose]string{}, map[location]placedBreakpoint{}}
}

func (b *breakpoints) add(at location, p purpose, condition string) {
	if b.wanted[at] == nil {
		b.wanted[at] = map[purpose]string{}
	}
	b.wanted[at][p] = condition
}

func (b *breakpoints) remove(is func(location, purpose) bool) {
	for at, conditions := range b.wanted {
		if maps.DeleteFunc(conditions, func(p purpose, _ string) bool { return is(at, p) }); len(conditions) == 0 {
			delete(b.wanted, at)
		}
	}
}

func (b *breakpoints) clear(r *runner) {
	clear(b.wanted)
	b.apply(r)
}

func (b *breakpoints) conditionAt(at location) string {
	return strings.Join(slices.Sorted(maps.Values(b.wanted[at])), " | ")
}

// apply has the browser's breakpoints be those that are wanted.
func (b *breakpoints) apply(r *runner) {
	for at, placed := range b.placed {
		if placed.condition != b.conditionAt(at) {
			r.send("Debugger.removeBreakpoint", params{"breakpointId": placed.id})
			delete(b.placed, at)
		}
	}
	asked := map[location]*chrome.Pending{}
	for at := range b.wanted {
		if _, isPlaced := b.placed[at]; !isPlaced {
			asked[at] = r.send("Debugger.setBreakpoint", params{"location": at, "condition": b.conditionAt(at) + page.Mark})
		}
	}
	for at, command := range asked {
		var set struct{ BreakpointID string }
		_ = r.refusalOf(command, &set) // its script is gone, so it would never be met
		b.placed[at] = placedBreakpoint{set.BreakpointID, b.conditionAt(at)}
	}
}
