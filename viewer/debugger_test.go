package viewer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// debug opens the page with the debugger on its only session.
func (r *rig) debug() *page {
	p := openPage(r.t, r.link())
	p.click(".debug")
	p.waitFor(`$(".picture:not([hidden])") && $(".cm-line") && $(".files").value`)
	return p
}

func variable(path, part string) string {
	return fmt.Sprintf(`.variable[data-path=%q] .%s`, path, part)
}

func (p *page) hasValue(path, value string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`$(%q)?.textContent === %q`, variable(path, "value"), value))
}

func (p *page) isAt(frame, of int) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`$(".length").textContent === "%d of %d"`, frame, of))
}

// showsLine waits until a line with some text is marked, and is in view.
func (p *page) showsLine(mark, text string) {
	p.t.Helper()
	p.says(".cm-line."+mark, text)
	p.waitFor(`(() => {
		const line = $(".cm-line.` + mark + `")?.getBoundingClientRect(), view = $(".code").getBoundingClientRect();
		return line?.top >= view.top && line.bottom <= view.bottom;
	})()`)
}

func (p *page) clickLineNumber(line int) {
	p.t.Helper()
	p.click(fmt.Sprintf(`$$(".cm-gutterElement").find((e) => e.textContent === "%d" && e.offsetHeight)`, line))
}

func TestAPersonGoesFromAWrongValueToItsLine(t *testing.T) {
	pit, err := os.ReadFile("../examples/carts/pit.p8")
	must(t, err)
	for _, c := range []struct {
		backend, path, parent, variable, source, file, caller string
		frames, frame, line                                   int
	}{
		{"pico8", "pit.p8", "", "lives", "lives-=1", "pit.p8", "_update", 40, 35, 47},
		{"web", "demo", "player", "player.lives", "player.lives -= 1;", "game.js", "touchThorns", 60, 59, 30},
	} {
		t.Run(c.backend, func(t *testing.T) {
			needsChromium(t)
			r := newRig(t, rigOptions{}, c.backend)
			must(t, os.WriteFile(r.root+"/pit.p8", pit, 0o600))
			r.call("game_boot", args{"path": c.path, "backend": c.backend, "seed": 1})
			r.call("game_step", args{"buttons": []string{"right"}, "frames": c.frames})
			p := r.debug()
			if c.parent != "" {
				p.click(variable(c.parent, "name"))
			}
			p.hasValue(c.variable, "0")

			p.click(variable(c.variable, "value"))
			p.isAt(c.frame, c.frames)
			p.showsLine("chosen", c.source)
			p.says(".writes .change", "1 → 0")
			p.waitFor(`$(".cm-line .tok-keyword") && $(".cm-line .tok-number")`)

			at := fmt.Sprintf("%s:%d", c.file, c.line)
			p.clickLineNumber(c.line)
			p.says(".breakpoints", at)
			p.says(".cm-gutterElement.breakpoint", fmt.Sprint(c.line))
			p.click(".back")
			p.isAt(c.frame-1, c.frames)
			p.hasValue(c.variable, "1")
			p.click(".forward")
			p.showsLine("paused", c.source)
			p.isAt(c.frame, c.frames)
			p.says(".stack .place", at)
			p.says(".stack", c.caller)
			p.hasValue(c.variable, "1")

			p.click(".motions [value=next]")
			p.hasValue(c.variable, "0")
			p.waitFor(fmt.Sprintf(`$(".cm-line.paused") && !$(".stack .place").textContent.includes(%q)`, at))
			p.click(".point .icon")
			p.waitFor(`!$(".breakpoint") && !$(".point")`)
			p.click(".motions [value=continue]")
			p.isAt(c.frames, c.frames)
			p.waitFor(`!$(".cm-line.paused") && !$(".stack .place")`)
		})
	}
}

const hopper = `x,y,hops=0,0,{}
function _update()
 if (btn(1)) x+=2
 if btnp(4) then
  hop(x+1)
 end
 if (x>100) fall()
end
function hop(from)
 local marks={from=from}
 add(hops,marks)
 sfx(0)
end
function _draw()
 cls(1)
 pset(x,9,7)
end
__sfx__
000400001805018050180501805018050180501805018050`

func TestBreakpointsStopAPersonWhoPlays(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("hop.p8", hopper)
	p := r.debug()
	p.clickLineNumber(14)
	p.says(".breakpoints", "hop.p8:14")
	p.click(".play")
	p.waitFor(`$("[data-driver=you]")`)
	p.tap("z", "KeyZ")
	p.showsLine("paused", "add(hops,marks)")
	p.waitFor(`!$("[data-driver=you]")`)
	p.hasValue("from", "1")
	p.click(variable("marks", "name"))
	p.hasValue("marks.from", "1")
	p.click(".stack .place:last-child")
	p.showsLine("chosen", "hop(x+1)")

	p.tap("F10", "F10")
	p.showsLine("paused", "sfx(0)")
	p.click(variable("hops", "name"))
	p.click(variable("hops[1]", "name"))
	p.hasValue("hops[1].from", "1")
	if text := r.call("pico8_screen", nil).Text; !strings.Contains(text, `"person_set_breakpoints":[{"at":"hop.p8:14"}]`) {
		t.Errorf("the agent is told %s", text)
	}

	// Playing on stops at one that is later in the same frame.
	paused := r.call("pico8_debug", args{"action": "break", "at": "hop.p8:19"}).Frame
	p.click(".play:not(.moving)")
	p.showsLine("paused", "pset(x,9,7)")
	p.isAt(paused, paused)
}

func TestTheTimelineHasPlotsAndMarks(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("hop.p8", hopper)
	r.try("pico8_play", args{"steps": []args{{"frames": 10}, {"buttons": []string{"o"}}, {"buttons": []string{"right"}, "frames": 100}}})
	p := openPage(t, r.link())
	p.click(".show-line")
	p.showsLine("failed", "fall()")
	drawn := func(row, want string) {
		t.Helper()
		p.waitFor(fmt.Sprintf(`$$(".marked").find((row) => row.textContent === %q)?.querySelector("path").getAttribute("d") === %q`, row, want))
	}
	drawn("o", "M10 0H11V1H10Z")
	drawn("right", "M11 0H62V1H11Z")
	drawn("errors", "M62 0V1")
	drawn("sounds", "M11 0V1")

	p.click(variable("x", "pin"))
	p.says(".curve .range", "0 to 102")
	p.click(".curve .u-over")
	p.isAt(31, 62)
	p.hasValue("x", "40")
	p.says(".curve .reading", "40")

	// A branch keeps what it shares, and has its own marks after that.
	r.call("pico8_step", args{"buttons": []string{"left"}, "frames": 4})
	drawn("right", "M11 0H31V1H11Z")
	drawn("left", "M31 0H35V1H31Z")
	p.says(".curve .range", "0 to 40")
	p.waitFor(`!$(".marked.errors")`)
	p.click(".curve .icon")
	p.waitFor(`!$(".curve") && !$(".pin[aria-pressed=true]")`)
}

func TestTheSourceIsThatOfTheRun(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	must(t, os.WriteFile(r.root+"/art.lua", []byte(strings.Repeat("-- "+strings.Repeat("long ", 20)+"\r\n", 400)+"function _draw() cls(3) end"), 0o600))
	r.bootCode("two.p8", "#include art.lua")
	r.call("pico8_step", nil)
	p := r.debug()
	p.waitFor(`$(".picture:not([hidden])")`)
	p.drag("s1", 5, 5, 5, 5)
	p.showsLine("chosen", "cls(3)")
	p.waitFor(`$(".files").value === "art.lua"`)

	must(t, os.WriteFile(r.root+"/art.lua", []byte("function _draw() cls(4) end --<b>"), 0o600))
	r.call("pico8_reload", nil)
	p.says(".cm-content", "cls(4) end --<b>")
	p.waitFor(`!$(".cm-content b")`)
}

func TestPauseStopsTheAgentAndAReplay(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("slow.p8", `function _update() for i=1,30000 do end end`)
	p := openPage(t, r.link())
	stepped := make(chan answer)
	go func() { stepped <- r.try("pico8_step", args{"frames": 36000}) }()
	p.waitFor(`$(".frame")?.textContent > 200`)
	p.click(".play.moving")
	if got := <-stepped; !got.Incomplete || got.PersonPlayed != nil || !strings.Contains(got.Text, `"person_paused":true`) {
		t.Fatalf("the agent is told %s", got.Text)
	}

	end := r.call("pico8_screen", nil).Frame
	r.call("pico8_seek", args{"frame": end - 4})
	p.isAt(end-4, end)
	p.click(".play:not(.moving)")
	p.isAt(end, end)
	p.waitFor(`!$(".play.moving")`)
	p.click(".forward")
	p.isAt(end+1, end+1)
	if got := r.call("pico8_screen", nil); string(got.PersonPlayed) != fmt.Sprintf(`[{"from":%d,"to":%[1]d,"branch":0}]`, end+1) {
		t.Errorf("the agent is told %s", got.Text)
	}
}

func TestTheLastSearchAndSurveyShow(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("walk.p8", "x,y=0,0\nfunction _update() x=mid(0,x+tonum(btn(1))-tonum(btn(0)),8) end\nfunction _draw() cls() pset(x,y,7) end")
	p := r.debug()
	r.call("pico8_explore", args{"goal": "x==5", "seconds": 10})
	p.click(".tabs [value=search]")
	p.says(".finding.search p", "A way to x==5")
	p.waitFor(`$(".way li").textContent.includes("→") && $(".search canvas").width === 128`)
	for range 2 {
		p.hasValue("x", "0")
		p.click(".follow")
		p.hasValue("x", "5")
		p.waitFor(`!$(".play.moving")`)
		r.call("pico8_seek", args{"frame": 0})
	}
	p.waitFor(`$$(".lane").length === 1`)

	r.call("pico8_survey", args{"question": "reach", "cells": []string{"x", "y"}, "seconds": 0.3, "screenshot": false})
	p.click(".tabs [value=survey]")
	p.says(".finding.survey p", "cells can be reached")
	p.waitFor(`$(".survey canvas").offsetWidth > 0`)
	r.call("pico8_reset", nil)
	p.waitFor(`$$(".tabs button:not([hidden])").length === 1 && $(".code").offsetWidth > 0`)
}

func TestAPersonHearsACartOnlyWhileTheyListen(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("hop.p8", hopper)
	p := openPage(t, r.link())
	evaluate[chromedp.Void](p, `window.loudest = 0;
		const {start} = AudioBufferSourceNode.prototype;
		AudioBufferSourceNode.prototype.start = function (when) {
			loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
			start.call(this, when);
		}`)
	p.click(".take-over")
	p.waitFor(`$("[data-driver=you]")`)
	eventually(t, "a hop is heard", func() bool {
		p.tap("z", "KeyZ")
		return evaluate[bool](p, `loudest > 0.02`)
	})
	p.click(".sound")
	p.waitFor(`$(".sound").ariaPressed === "false"`)
	p.click(".sound")
	p.close()

	eventually(t, "closing the tab hands back", func() bool { return !r.try("pico8_step", nil).Refused })
	deaf := r.takeOver()
	deaf.send(watchFirst)
	deaf.readUntil("some pictures", func() bool { return len(deaf.frames) > 3 })
	if deaf.sounds > 0 {
		t.Error("a person who does not listen was sent sound")
	}
}

func TestTheViewerRunsNoCode(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("hop.p8", hopper)
	tab := r.dial(r.token)
	for _, action := range []string{
		`"why","arguments":{"path":"hop(1)"}`, `"scan","arguments":{"paths":["hop\"a\""]}`, `"breakpoint","arguments":{"on_write":"hops[hop(1)]"}`,
	} {
		tab.send(`{"type":"act","id":1,"session":"s1","action":` + action + `}`)
		tab.expect("the viewer runs no code")
	}
	watcher := r.dial("")
	watcher.send(`{"type":"act","id":1,"session":"s1","action":"source"}`)
	watcher.expect("control needs the viewer's link")
}

func TestAPersonResumesAStoredSession(t *testing.T) {
	options := rigOptions{root: t.TempDir(), store: t.TempDir() + "/state"}
	first := newRig(t, options, "pico8")
	first.bootCode("hop.p8", hopper)
	first.call("pico8_step", args{"buttons": []string{"right"}, "frames": 7})
	first.stop()

	p := openPage(t, newRig(t, options, "pico8").link())
	p.says("#stored li", "hop.p8pico8 · frame 7")
	p.click("#stored button")
	p.click(".debug")
	p.hasValue("x", "14")
	p.waitFor(`$("#stored").hidden`)
}
