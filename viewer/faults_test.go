package viewer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestWhoDrewIsAlwaysOfThePictureThatShows(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("count.p8", "n=0\nfunction _update() n+=1+btn() end\nfunction _draw() cls(n) end")
	r.call("pico8_step", args{"frames": 2})
	p := openPage(t, r.link())
	p.waitFor(`$(".picture:not([hidden])") && $(".lane")`)
	// This notes each moment at which an answer stands beside the picture of another frame.
	evaluate[chromedp.Void](p, `window.mismatches = [];
		new MutationObserver(() => {
			const where = $(".writes .where")?.textContent, frame = $(".frame").textContent;
			if (where && !where.endsWith("frame " + frame)) mismatches.push(where + " beside " + frame);
		}).observe($(".tile"), {subtree: true, childList: true})`)
	picture := p.boxOf("canvas")
	p.drag("s1", 9, 9, 9, 9)
	p.says(".writes .call", "cls(2)")
	if now := p.boxOf("canvas"); now != picture {
		t.Errorf("the answer moved the picture from %s to %s", picture, now)
	}

	p.click(".back")
	p.says(".writes .call", "cls(1)")
	r.call("pico8_step", args{"buttons": []string{"right"}})
	p.says(".writes .call", "cls(4)")
	r.call("pico8_seek", args{"branch": 0})
	p.says(".writes .call", "cls(2)")
	r.call("pico8_step", args{"frames": 450})
	p.drag("s1", 20, 20, 20, 20)
	p.says(".writes .call", "cls(452)")
	r.call("pico8_reset", nil)
	p.says(".writes .call", "cls(0)")
	if got := evaluate[string](p, `mismatches.join("\n")`); got != "" {
		t.Error(got)
	}
}

const typist = `poke(0x5f2d,1) typed,pressed="",""
function _update()
 while (stat(30)) typed..=stat(31)
 if (btn()!=last) last=btn() pressed..=last
end`

func (p *page) keyWith(params input.DispatchKeyEventParams) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, params)
	must(p.t, err)
}

func (r *rig) comesTo(condition string) {
	r.t.Helper()
	eventually(r.t, condition, func() bool { return r.holds(condition) })
}

func TestAllThatIsTypedReachesTheGame(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootDemo()
	r.bootCode("typist.p8", typist)
	p := openPage(t, r.link())
	p.click("[data-session=s2] .take-over")
	p.waitFor(`$("[data-driver=you]")`)
	p.click("[data-session=s2] .enlarge")
	for _, key := range [][2]string{{"m", "KeyM"}, {" ", "Space"}, {"é", "Digit2"}, {"ж", "Semicolon"}, {"あ", "KeyA"}} {
		p.tap(key[0], key[1])
	}
	const alt, control = 1, 2
	for _, chord := range []input.DispatchKeyEventParams{
		{Key: "@", Code: "KeyL", Modifiers: alt}, {Key: "{", Code: "Digit7", Modifiers: alt | control},
		{Key: "d", Code: "KeyD", Modifiers: alt}, {Key: "b", Code: "KeyB", Modifiers: control},
	} {
		for _, chord.Type = range []input.DispatchKeyEventType{"keyDown", "keyUp"} {
			p.keyWith(chord)
		}
	}
	p.key("keyDown", "Backspace", "Backspace")
	eventually(t, "Backspace repeats", func() bool {
		p.keyWith(input.DispatchKeyEventParams{Type: "keyDown", Key: "Backspace", Code: "Backspace", AutoRepeat: new(true)})
		return r.holds(`sub(typed,1,9)=="m eあ@{\b\b\b"`)
	})
	p.key("keyUp", "Backspace", "Backspace")
	p.tap("Enter", "Enter")
	r.comesTo(`sub(typed,-1)=="\r"`)
	p.waitFor(`$(".enlarged[data-driver=you]")`)
}

func TestOldRowsAreFoundOrCounted(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("log.p8", `function _update() if (btn(0)) for i=1,900 do printh(i) end
end`)
	for call := 2; call <= 400; call++ {
		if call == 100 {
			r.try("pico8_step", args{"frames": -7})
		} else {
			r.call("pico8_step", args{"frames": 1 + call/400, "screenshot": false})
		}
	}
	p := openPage(t, r.link())
	p.says("#calls .earlier", "100 earlier calls")
	p.click("#calls .earlier")
	p.waitFor(`$$("#calls .call").length === 400`)
	filter := func(words, want string) {
		t.Helper()
		evaluate[chromedp.Void](p, fmt.Sprintf(`$("#calls input").value = %q; void $("#calls input").dispatchEvent(new Event("input"))`, words))
		p.waitFor(`$$("#calls .call").length === 1`)
		p.says("#calls .brief", want)
	}
	filter("failed", "frames: -7")
	filter("frames: -7 ms", "frames: -7")

	for range 6 {
		r.call("pico8_step", args{"buttons": []string{"left"}})
	}
	p.says("#log .gap", "400 earlier lines were not kept")
}

func TestAFailedCallOutlastsTheOthers(t *testing.T) {
	r := newRig(t, rigOptions{}, "static")
	r.try("static_show", nil)
	r.viewer.board.change(func() {
		for number := range mostCallReports + 1000 {
			r.viewer.board.calls.add(call{Number: 2 + number/2, Name: "filler", Outcome: "ok"})
		}
	})
	p := openPage(t, r.link())
	p.says("#calls .gap", "500 earlier calls were not kept")
	p.click(".errors-only")
	p.says("#calls .name", "static_show")
}

func TestNothingMovesOrCoversAGameThatIsPlayed(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("trap.p8", `function _update() if (btn(5)) oops() end`)
	p := openPage(t, r.link())
	p.waitFor(`$(".picture:not([hidden])")`)
	const picture = "[data-session=s1] canvas"
	before, button := p.boxOf(picture), p.middleOf(".take-over")
	p.clickAt(button, 1)
	p.waitFor(`$("[data-driver=you]")`)
	p.clickAt(button, 2)
	r.bootDemo()
	r.bootDemo()
	p.waitFor(`$$(".tile").length === 3 && $("[data-driver=you]") && !$("#notices p")`)

	p.tap("x", "KeyX")
	p.says("#notices", "the game has stopped")
	if now := p.boxOf(picture); now != before {
		t.Errorf("the picture went from %s to %s", before, now)
	}
	for _, width := range []int64{1280, 320} {
		p.do(chromedp.EmulateViewport(width, 700))
		p.waitFor(`$("#notices").getBoundingClientRect().bottom <= $(".bar").getBoundingClientRect().bottom`)
	}
	got := r.call("pico8_seek", args{"session_id": "s1", "frame": 0})
	if !strings.Contains(string(got.PersonPlayed), `"branch":0,"error":{"message":"attempt to call global 'oops'`) {
		t.Errorf("the agent is told %s", got.Text)
	}
}

func TestAskingTwiceTakesOverOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	r.bootDemo()
	tab := r.dial(r.token)
	tab.send(takeOverFirst)
	tab.send(takeOverFirst)
	tab.send(`{"type":"nonsense"}`)
	if sent := tab.expect("there is no command"); strings.Contains(sent, "taken over already") {
		t.Errorf("the tab is told %s", sent)
	}
}

func TestAPhoneCanPlayTypeAndRead(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("a-cart-with-a-rather-long-name.p8", typist)
	p := openPage(t, r.link())
	p.do(chromedp.EmulateViewport(320, 900))
	_, err := chromedp.Call(p.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	must(t, err)
	nothingIsCut := func() {
		t.Helper()
		cut := evaluate[string](p, `$$(".bar *, .tile :is(header, footer, .pad, .hands) *, .feed > header *").filter((e) => e.checkVisibility() &&
			(e.getBoundingClientRect().right > (e.closest(".tile") ? 312 : 320) || e.clientWidth && e.scrollWidth > e.clientWidth && !e.matches("select"))
		).map((e) => e.outerHTML).join("\n")`)
		if cut != "" || evaluate[bool](p, `document.documentElement.scrollWidth > 320`) {
			t.Errorf("the page is too wide, or these are cut: %.1000s", cut)
		}
	}
	p.waitFor(`$(".lane")`)
	nothingIsCut()
	p.click(".take-over")
	p.waitFor(`$("[data-driver=you]")`)
	nothingIsCut()

	touch := func(kind input.DispatchTouchEventType, caps ...string) {
		points := []*input.TouchPoint{}
		for _, name := range caps {
			at := p.middleOf(".cap[title=" + name + "]")
			points = append(points, &input.TouchPoint{X: at[0], Y: at[1]})
		}
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
		must(t, err)
	}
	r.comesTo(`pressed=="0"`)
	touch("touchStart", "left")
	r.comesTo(`pressed=="01"`)
	touch("touchMove", "right")
	r.comesTo(`pressed=="012"`)
	touch("touchEnd")
	r.comesTo(`pressed=="0120"`)

	// A phone's keyboard gives text, and no keys.
	p.click(".typed")
	_, err = chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: "ann é!"})
	must(t, err)
	evaluate[chromedp.Void](p, `void document.execCommand("delete")`)
	r.comesTo(`typed=="ann e!\b"`)

	p.click(".take-over")
	p.click(".debug")
	p.waitFor(`$(".variable") && $(".cm-line")`)
	nothingIsCut()
}

func TestThePageExplainsItself(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	p := openPage(t, "http://"+r.address)
	p.says("#banner:not([hidden])", "open the viewer by its link")
	p.do(chromedp.Navigate(r.link()[:len(r.link())-3]))
	p.says("#banner:not([hidden])", "it was cut off")

	p.do(chromedp.Navigate(r.link()))
	p.click("#demos button")
	p.says(".title", "demo.p8")
	p.waitFor(`$("#banner").hidden && !$("#empty code")`)
}
