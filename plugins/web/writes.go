package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
)

// mostSites is how many lines of one script are watched for one path.
const mostSites = 400

// writes is a runner's state as regards who writes what. The page's writes.js says how they are found.
type writes struct {
	// target is that of the present batch, if it has one.
	target *game.Target
	// armed is the target, and paths all the paths, that the page is watching if isArmed.
	isArmed bool
	armed   game.Target
	paths   []watchedPath
	// sited has the scripts whose sites are placed, and sites counts those.
	sited map[*source.Script]bool
	sites int
	// found are those that have been taken from the page, by the frames of the whole run.
	found []game.FrameWrite
}

// watchedPath is a path, and the breakpoint that it is for unless it is the target's.
type watchedPath struct {
	text  string
	point game.Breakpoint
	root  *expression
	keys  []string
}

var (
	pathRoot = regexp.MustCompile(`^(?:` + qualified.String() + `|[A-Za-z_$][\w$]*)`)
	pathStep = regexp.MustCompile(`^(?:\.([\w$]+)|\[(\d+)\]|\[["']([^"']*)["']\])`)
)

// splitPath returns the name that a path starts at, and the fields that it goes through.
func splitPath(path string) (root string, keys []string, err error) {
	rest := strings.TrimPrefix(strings.TrimSpace(path), "window.")
	root = pathRoot.FindString(rest)
	for rest = rest[len(root):]; rest != "" || root == ""; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil || root == "" {
			return "", nil, game.Refuse("%.80q is no path; give one such as score, player.x or enemies[0].hp", path)
		}
		keys, rest = append(keys, step[1]+step[2]+step[3]), rest[len(step[0]):]
	}
	return root, keys, nil
}

// checkPath refuses a path that starts nowhere. One that starts at a local or a field becomes one from a variable.
func (r *runner) checkPath(path string) (string, error) {
	root, keys, err := splitPath(path)
	if err != nil {
		return path, err
	}
	e, rest := r.parse(root), path[strings.Index(path, root)+len(root):]
	if p := r.debugger.paused; p != nil && (root == "this" || r.variablesOf(r.ownFrame(p))[root].isLocal) {
		var outer *string
		r.learnScripts()
		r.takeSurvey()
		object, _ := r.outcomeOf("Debugger.evaluateOnCallFrame", r.inPause(e, true))
		if r.ask("pathTo", &outer, r.names.lexical, object); outer == nil || len(keys) == 0 {
			return path, game.Refuse("%s is a local that no variable of the game leads to; break at the lines that write it", root)
		}
		return *outer + rest, nil
	}
	if value := r.evaluate([]string{root}, 0)[0]; value.Err != nil {
		return path, game.Refuse("%v", value.Err)
	}
	if m := r.names.bound[name{word: root}]; m.Kind == "field" {
		return m.Generated + "." + path, nil
	}
	return path, r.checkNames(r.ctx, path)
}

func (r *runner) checkTarget(target *game.Target) (err error) {
	switch {
	case target == nil:
	case target.Addr != nil:
		err = game.Refuse("a browser game has no addresses; give value or pixel")
	case target.Pixel == nil:
		_, _, err = splitPath(target.Path)
	case !target.Pixel.In(image.Rect(0, 0, r.options.Width, r.options.Height)):
		err = game.Refuse("the pixel %d, %d is outside the picture of %d by %d", target.Pixel.X, target.Pixel.Y, r.options.Width, r.options.Height)
	}
	return err
}

func (w *writes) roots() (names []name) {
	for _, path := range w.paths {
		names = append(names, path.root.names...)
	}
	return names
}

// armWrites has the page watch the batch's target, and the paths of the present leg's breakpoints.
func (r *runner) armWrites() {
	w, d := &r.writes, &r.debugger
	target := *cmp.Or(w.target, &game.Target{})
	var paths []watchedPath
	for _, point := range append([]game.Breakpoint{{}}, d.leg().Breakpoints...) {
		text := point.OnWrite
		if point == (game.Breakpoint{}) {
			text = target.Path
		}
		if root, keys, err := splitPath(text); err == nil {
			paths = append(paths, watchedPath{text, point, r.parse(root), keys})
		}
	}
	isSame := w.armed == target && slices.EqualFunc(w.paths, paths, func(a, b watchedPath) bool { return a.text == b.text && a.point == b.point })
	if !isSame || !w.isArmed && (len(paths) > 0 || target.Pixel != nil) {
		r.takeWrites()
		w.isArmed, w.armed, w.paths, w.sited = true, target, paths, map[*source.Script]bool{}
		d.points.remove(func(_ location, p purpose) bool { return p > 0 })
		r.watch()
	}
	for _, script := range r.scripts().Own() {
		for i := 0; i < len(paths) && !w.sited[script]; i++ {
			r.placeSites(script, i)
		}
		if len(paths) > 0 {
			w.sited[script] = true
		}
	}
}

func (r *runner) watch() {
	w := &r.writes
	var roots []*expression
	for _, path := range w.paths {
		roots = append(roots, path.root)
	}
	if r.debugger.isLoading {
		r.compile(roots) // their names are bound once the scripts have run
	} else {
		r.prepare(roots, true)
	}
	var specs []params
	for _, path := range w.paths {
		isTarget := path.point == game.Breakpoint{}
		specs = append(specs, params{"root": path.root.id, "keys": path.keys, "changesOnly": isTarget && w.armed.ChangesOnly, "pauses": !isTarget})
	}
	r.ask("watch", nil, specs, w.armed.Limit)
	var pixel any
	if p := w.armed.Pixel; p != nil {
		pixel = params{"x": p.X, "y": p.Y, "changesOnly": w.armed.ChangesOnly}
	}
	r.ask("watchPixel", nil, pixel)
}

var (
	// assignment is what follows something that is written, and stepped what comes before one.
	assignment = regexp.MustCompile(`^\s*(?:\+\+|--|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^])?=[^=>])`)
	stepped    = regexp.MustCompile(`(?:\+\+|--)\s*$`)
	// unpacking follows a name in the pattern of an assignment.
	unpacking = regexp.MustCompile(`^[\w$\s,.:]*[\]}]\s*=[^=>]`)
	holderOf  = regexp.MustCompile(`[A-Za-z_$][\w$]*(?:\.[\w$]+|\[[\w$.]+\])*\.$`)
	declaring = regexp.MustCompile(`\b(?:let|const|var)\s+$`)
	listWrite = regexp.MustCompile(`^(?:\[[^=;\n]*\]\s*(?:\+\+|--|[-+*/%&|^]?=[^=>])|\.(?:push|pop|shift|unshift|splice|set|add|delete|clear|fill|sort|reverse)\(|\.length\s*[-+]?=[^=])`)
)

// placeSites puts a breakpoint on each line of a script that looks as if it may write to a path.
func (r *runner) placeSites(script *source.Script, watcher int) {
	const reach = 120
	path := r.writes.paths[watcher]
	text, start := script.OwnText()
	placed := 0
	// each calls see with the object that each use of a word is a field of, if any, and the text around them.
	each := func(words []string, see func(word, holder, before, after string) (function, more string)) {
		for _, word := range words {
			for _, offset := range wordsIn(text, word) {
				before := text[max(offset-reach, 0):offset]
				holder := ""
				if strings.HasSuffix(before, ".") {
					holder = cmp.Or(holderOf.FindString(before), ".")
				}
				before, offset = before[:len(before)-len(holder)], offset-len(holder)
				after := text[offset+len(holder)+len(word):]
				function, more := see(word, holder, before, after[:min(len(after), reach)])
				if function != "" && placed < mostSites {
					placed++
					r.placeSite(script, start+offset-len(stepped.FindString(before)), declaring.MatchString(before), function, watcher, more)
				}
			}
		}
	}
	isWrite := func(before, after string) bool { return assignment.MatchString(after) || stepped.MatchString(before) }
	var words []string
	for _, n := range path.root.names {
		words = script.Spellings(n.word)
	}
	each(words, func(word, holder, before, after string) (string, string) {
		if (holder == "" || holder == "window." || holder == "globalThis.") && (isWrite(before, after) || unpacking.MatchString(after)) {
			return "variableSite", fmt.Sprintf("() => %s, ($value) => { %[1]s = $value }", holder+word)
		}
		return "", ""
	})
	if len(path.keys) == 0 {
		return
	}
	last := path.keys[len(path.keys)-1]
	if _, err := strconv.Atoi(last); err != nil && last != "length" && last != "size" {
		each([]string{last}, func(_, holder, before, after string) (string, string) {
			if len(holder) > 1 && isWrite(before, after) {
				return "fieldSite", "() => " + strings.TrimSuffix(holder, ".")
			}
			return "", ""
		})
		return
	}
	for _, key := range path.keys {
		if _, err := strconv.Atoi(key); err != nil && key != last {
			words = []string{key}
		}
	}
	each(words, func(_, _, _, after string) (string, string) {
		if listWrite.MatchString(after) {
			return "listSite", ""
		}
		return "", ""
	})
}

// placeSite puts a site at the last stop before a write. That of a declaration is its value, which follows.
func (r *runner) placeSite(script *source.Script, offset int, isDeclaration bool, function string, watcher int, more string) {
	stops, point := r.stopsOf(script), script.PointAt(offset)
	i := stops.after(point) - 1
	isSure := isDeclaration || i >= 0 && stops[i].Point == point
	isFirstOnLine := i < 0 || stops[i].Line < point.Line && i+1 < len(stops) && stops[i+1].Line == point.Line
	if isDeclaration || !isSure && isFirstOnLine {
		i++
	}
	if i < len(stops) {
		r.writes.sites++
		r.debugger.points.add(stops[i], purpose(r.writes.sites), fmt.Sprintf("__playhead.%s(%d, %d, %v, %s)", function, watcher, r.writes.sites, isSure, more))
	}
}

func (r *runner) giveUpSites(sites []int) {
	if len(sites) > 0 {
		r.debugger.points.remove(func(_ location, p purpose) bool { return slices.Contains(sites, int(p)) })
		r.debugger.points.apply(r)
	}
}

// pausedForWrite returns the breakpoint whose path has just been written, if a pause is for that. At a site
// the write is yet to come, so it is the next pause.
func (r *runner) pausedForWrite(p *pause) *game.Breakpoint {
	var cause *struct {
		Watcher, Site int
		IsSpent       bool
	}
	if len(r.writes.paths) > 0 {
		r.ask("takePauseCause", &cause)
	}
	switch {
	case cause == nil:
	case cause.IsSpent:
		r.giveUpSites([]int{cause.Site})
	case cause.Site > 0 && r.isInOwnCode(p):
		r.debugger.motion.write = &r.writes.paths[cause.Watcher].point
	default:
		return &r.writes.paths[cause.Watcher].point
	}
	return nil
}

// reviewWrites ends a frame that the page could not, as the names of its paths may have changed their meaning.
func (r *runner) reviewWrites() {
	if w := &r.writes; w.isArmed && (len(w.paths) > 0 || w.armed.Pixel != nil) {
		r.bind(nil, false)
		r.ask("reviewWrites", nil, r.debugger.paused != nil)
	}
}

func (r *runner) takeWrites() {
	w := &r.writes
	if !w.isArmed || w.armed.Limit == 0 {
		return
	}
	var taken []struct {
		Frame                 int
		Stack, Old, New, Call string
	}
	r.ask("takeWrites", &taken)
	for _, write := range taken {
		place, stack := source.Fold(r.scripts().Calls(write.Stack))
		w.found = append(w.found, game.FrameWrite{Frame: write.Frame, Write: game.Write{
			Line: place.Line, Stack: stack, Old: json.RawMessage(write.Old), New: json.RawMessage(write.New), Call: write.Call,
		}})
	}
}

// foundWrites returns the last of a batch that began after a frame.
func (r *runner) foundWrites(first int) (found []game.FrameWrite) {
	w := &r.writes
	if w.target == nil {
		return nil
	}
	if r.status.IsInsideFrame() {
		r.reviewWrites()
	}
	r.takeWrites()
	found, w.found = w.found[max(len(w.found)-w.target.Limit, 0):], nil
	for i := range found {
		found[i].Frame -= first
	}
	return found
}
