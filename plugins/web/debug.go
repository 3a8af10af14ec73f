package web

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/tool"
)

var quote = regexp.QuoteMeta

// arm places the breakpoints of the present leg, and what finds writes.
func (r *runner) arm() {
	d := &r.debugger
	points := d.leg().Breakpoints
	// The debugger's own pause before a script would not let us run any code.
	if isProbed := len(points) > 0 || r.writes.target != nil; isProbed != d.awaitsScripts {
		method := map[bool]string{true: "EventBreakpoints.setInstrumentationBreakpoint", false: "EventBreakpoints.removeInstrumentationBreakpoint"}[isProbed]
		r.call(method, params{"eventName": "scriptFirstStatement"}, nil)
		d.awaitsScripts, r.isSpoilt = isProbed, true
	}
	if r.page == "" && !d.isLoading { // the page has yet to load
		return
	}
	if !slices.Equal(d.armed, points) || d.scripts != len(r.scripts().All()) {
		d.points.remove(func(_ location, p purpose) bool { return p == agents })
		d.armed, d.scripts, d.lines = points, len(r.scripts().All()), map[location]game.Breakpoint{}
		for _, point := range points {
			places, _ := r.placesOf(point.At) // its script may be yet to come
			for _, at := range places {
				d.points.add(at, agents, "true")
				d.lines[at] = point
			}
		}
	}
	r.armWrites()
	d.points.apply(r)
}

var fileAndLine = regexp.MustCompile(`^(?:(.*):)?(\d+)$`)

// placesOf returns where a line or a function begins, and its name as it takes effect.
func (r *runner) placesOf(at string) (places []location, exact string) {
	parts := fileAndLine.FindStringSubmatch(at)
	if parts == nil {
		return r.placesOfFunction(at), at
	}
	var best game.Line
	line, _ := strconv.Atoi(parts[2])
	for _, script := range r.scripts().Own() {
		if !slices.ContainsFunc(script.Files(), func(file string) bool { return isFileNamed(file, parts[1]) }) {
			continue
		}
		for _, stop := range r.stopsOf(script) {
			place := script.PlaceOf(stop.Point)
			if !place.IsLibrary && isFileNamed(place.File, parts[1]) && place.Line.Line >= line && (places == nil || place.Line.Line < best.Line) {
				places, best = []location{stop}, place.Line
			}
		}
	}
	return places, fmt.Sprintf("%s:%d", best.File, best.Line)
}

func isFileNamed(file, name string) bool {
	return name == "" || file == name || strings.HasSuffix(file, "/"+name)
}

// definition is what follows a function's name, up to its body.
var definition = regexp.MustCompile(`^\s*(?:[=:]\s*(?:async\s*)?(?:function\b[^(]*\([^)]*\)\s*\{|(?:\([^)]*\)|[\w$]+)\s*=>)|\([^)]*\)\s*\{)`)

// placesOfFunction returns the start of each function with a name, or of that method of a class.
func (r *runner) placesOfFunction(name string) (places []location) {
	path := strings.Split(name, ".")
	for _, script := range r.scripts().Own() {
		text, start := script.OwnText()
		from := 0
		if len(path) > 1 {
			owners := regexp.MustCompile(`class\s+` + quote(path[0]) + `\b|\b` + quote(path[0]) + `\s*(=|\.prototype|\.` + quote(path[len(path)-1]) + `\s*=)`).FindStringIndex(text)
			if owners == nil {
				continue
			}
			from = owners[0]
		}
		for _, word := range script.Spellings(path[len(path)-1]) {
			for _, offset := range wordsIn(text, word) {
				head := definition.FindString(text[offset+len(word) : min(offset+len(word)+400, len(text))])
				if offset < from || head == "" {
					continue
				}
				var possible struct{ Locations []location }
				body := location{script.ScriptID, script.PointAt(start + offset + len(word) + len(head))}
				if r.try("Debugger.getPossibleBreakpoints", params{"start": body, "restrictToFunction": true}, &possible) == nil && len(possible.Locations) > 0 {
					if places = append(places, possible.Locations[0]); len(path) > 1 {
						return places
					}
				}
			}
		}
	}
	return places
}

func (r *runner) checkBreakpoint(ctx context.Context, point game.Breakpoint) (_ game.Breakpoint, err error) {
	r.ctx = ctx
	if point.When != "" {
		e := r.parse(point.When)
		if r.prepare([]*expression{e}, false); e.problem != "" {
			return point, game.Refuse("when %.200q is no expression: %s", point.When, e.problem)
		}
	}
	if point.OnWrite != "" {
		point.OnWrite, err = r.checkPath(point.OnWrite)
		return point, cmp.Or(r.err, err)
	}
	places, exact := r.placesOf(point.At)
	if len(places) > 0 || r.err != nil {
		point.At = exact
		return point, r.err
	}
	parts := fileAndLine.FindStringSubmatch(point.At)
	if parts == nil {
		return point, game.Refuse("the game has no function %.80q; give a function's name, or file:line", point.At)
	}
	var files []string
	for _, script := range r.scripts().Own() {
		files = append(files, script.Files()...)
	}
	if slices.ContainsFunc(files, func(file string) bool { return isFileNamed(file, parts[1]) }) {
		return point, game.Refuse("%s has no code at line %s or after it", cmp.Or(parts[1], "the game"), parts[2])
	}
	slices.Sort(files)
	return point, game.Refuse("the game has loaded no script %.80q; it has %.300s", parts[1], cmp.Or(tool.Nearest(parts[1], files), strings.Join(slices.Compact(files), ", ")))
}
