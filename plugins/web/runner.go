package web

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/plugins/web/page"
	"github.com/playhead-dev/playhead/plugins/web/site"
	"github.com/playhead-dev/playhead/plugins/web/source"
	"github.com/playhead-dev/playhead/sdk/game"
)

// footprint is about what a tab's process takes.
const footprint = 150 << 20

// firstDate is every game's date at frame 0, less its seed in seconds. Games seed themselves from the
// date, so the real one would make each boot another run.
var firstDate = time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)

// runner is one run of a game, in a tab.
type runner struct {
	link
	tabs    *tabs
	options *Options
	site    *site.Site
	output  *game.Output
	events  events

	settings page.Settings
	// injected is the id of the page's script, as one to run in each new document.
	injected string
	frame    int
	// moment counts frames and edits.
	moment int
	status game.Status
	// isSpoilt means that the tab cannot be cleaned for another game.
	isSpoilt bool
	// isSearching means that the batch under way is a search's.
	isSearching bool

	parsed   map[string]*expression
	devices  devices
	names    names
	debugger debugger
	writes   writes
	profiler profiler
	picture  picture
}

func (ts *tabs) start(ctx context.Context, boot game.Boot) (game.Runner, game.Ran, error) {
	options := boot.Options.(*Options)
	s, err := site.New(boot.Path, boot.Files, options.Offline)
	if err != nil {
		return nil, game.Ran{}, err
	}
	t, err := ts.take(ctx, tabShape{s.Origin, options.Width, options.Height, options.Touch})
	if err != nil {
		return nil, game.Ran{}, err
	}
	r := &runner{
		link: link{tab: t, ctx: ctx, pauses: make(chan *pause, 16), share: 1}, tabs: ts, options: options, site: s, output: boot.Output,
		status: game.Status{State: game.Ready, FPS: options.FPS},
		settings: page.Settings{
			FPS: options.FPS, Epoch: firstDate.Add(time.Duration(boot.Seed) * time.Second).UnixMilli(),
			Carried: page.Carried{Random: seeded(boot.Seed)}, Storage: options.Storage, IsServed: s.IsServed(),
		},
	}
	r.devices.x, r.devices.y = options.Width/2, options.Height/2
	r.newDocument()
	t.Listen(r.hear)
	s.MayReachOut.Store(boot.IsFirst)
	if boot.IsInspected {
		r.startCoverage()
	}
	ran, err := r.probed(boot.Probe, func(ran *game.Ran) error {
		r.debugger.beginFrame(boot.Probe, true)
		r.begin(ran, func() report { return r.load(s.Start) })
		return nil
	})
	if err != nil {
		r.isSpoilt = true
		r.Close()
		return nil, ran, err
	}
	ts.spare(t.shape)
	return r, ran, nil
}

// seeded returns the state of the page's generator, by splitmix32.
func seeded(seed int) (state [4]int32) {
	sum := uint32(seed)
	for i := range state {
		sum += 0x9e3779b9
		bits := (sum ^ sum>>16) * 0x21f0aaad
		bits = (bits ^ bits>>15) * 0x735a2d97
		state[i] = int32(bits ^ bits>>15)
	}
	return state
}

// newDocument forgets what was known of the last.
func (r *runner) newDocument() {
	r.page, r.names = "", names{}
	r.debugger.points.forget()
	r.writes.isArmed, r.profiler.lines, r.debugger.armed = false, nil, nil
	r.events.scripts.Store(&source.Set{Origin: r.site.Origin, Read: r.site.Read, TextOf: func(id string) string {
		var script struct{ ScriptSource string }
		_ = r.try("Debugger.getScriptSource", params{"scriptId": id}, &script) // one from eval may be gone
		return script.ScriptSource
	}})
}

func (r *runner) scripts() *source.Set { return r.events.scripts.Load() }

// load opens a page, and runs it up to its first frame.
func (r *runner) load(address string) (loaded report) {
	script := page.Script(r.settings)
	r.events.workerScript.Store(&script)
	adding := r.send("Page.addScriptToEvaluateOnNewDocument", params{"source": script})
	var added struct{ Identifier, ErrorText string }
	r.limit, r.debugger.exceptionPauses = loadLimit, 0
	r.send("Debugger.setPauseOnExceptions", params{"state": "uncaught"})
	r.call("Page.navigate", params{"url": address}, &added)
	if r.await(adding, &added); added.ErrorText != "" {
		r.fail(fmt.Errorf("%s did not load: %s", address, added.ErrorText))
	}
	r.injected = added.Identifier
	r.drive("boot", &loaded)
	return loaded
}

// leave takes the tab off the page, for one that the page has asked for.
func (r *runner) leave(next *page.Carried) {
	r.takeWrites()
	r.takeCoverage()
	r.call("Page.removeScriptToEvaluateOnNewDocument", params{"identifier": r.injected}, nil)
	r.call("Page.navigate", params{"url": r.site.Origin + blankPath}, nil)
	r.call("Runtime.evaluate", params{"expression": "0" + page.Mark}, nil) // the old page's events are over
	r.settings.Carried, r.settings.Storage = *next, nil
	r.newDocument()
}

func (r *runner) Abilities() game.Abilities {
	return game.Abilities{
		Features: features, Footprint: footprint, HasCostlyPictures: true, Size: image.Pt(r.options.Width, r.options.Height),
		Evaluate: r.evaluateQuestion, CheckNames: r.checkNames, Variables: r.variables, Glance: r.glance, Edit: r.edit, Hazards: r.hazards,
		NeedsInspection: func(probe game.Probe) bool { return probe.Profile || probe.Cover },
		CheckBreakpoint: r.checkBreakpoint, Position: r.position, Lines: r.lines, Originals: r.originals,
		LimitFrames: func(share float64) { r.share = share },
	}
}

func (r *runner) originals(ctx context.Context) (map[string]string, error) {
	r.ctx = ctx
	all := r.scripts().Originals()
	return all, r.err
}

func (r *runner) hazards(ctx context.Context) (lines []string, err error) {
	r.ctx = ctx
	r.ask("hazards", &lines)
	return lines, r.err
}

func (r *runner) Close() {
	if r.debugger.slice.stop != nil {
		r.fail(context.Canceled)
		r.debugger.slice.stop()
	}
	r.site.MayReachOut.Store(false)
	if r.err != nil || r.isSpoilt || r.isHalted || r.events.hasStrangers.Load() {
		r.tabs.giveBack(r.tab, nil)
		return
	}
	r.tabs.giveBack(r.tab, func(ctx context.Context) error {
		r.ctx = ctx
		r.debugger.points.clear(r)
		r.releaseInput()
		r.stopCoverage()
		r.send("Page.removeScriptToEvaluateOnNewDocument", params{"identifier": r.injected})
		if r.err != nil {
			return r.err
		}
		return r.tab.clean(ctx)
	})
}

type params = chrome.Params
