package viewer

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestAPersonScrubsThroughBranches(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootDemo()
	at29 := r.call("pico8_step", args{"buttons": []string{"right"}, "frames": 29, "scale": 1}).Picture
	r.call("pico8_step", args{"buttons": []string{"right"}})
	r.call("pico8_seek", args{"frame": 10})
	p := openPage(t, r.link())
	p.waitFor(`$(".scrubber .length")?.textContent === "10 of 30" && $$(".lane").length === 1`)

	p.click(".take-over")
	p.waitFor(`$$(".lane").length === 2 && $(".lane[aria-current=true] .stretch.person") && $(".lane input").disabled`)
	p.tap("Escape", "Escape")
	p.waitFor(`!$(".lane input").disabled && !$(".lane:first-child .stretch.person")`)

	p.do(chromedp.Focus(chromedp.CSS(".lane:first-child input")), chromedp.KeyEvent(kb.End))
	p.waitFor(`$(".scrubber .length").textContent === "30 of 30" && $(".lane:first-child").ariaCurrent === "true"`)
	p.do(chromedp.KeyEvent(kb.ArrowLeft))
	eventually(t, "the canvas shows frame 29", func() bool { return p.shows("s1", at29) })
	if text := r.call("pico8_screen", nil).Text; !strings.Contains(text, `"person_moved_to":{"frame":29,"branch":0}`) {
		t.Errorf("the agent is told %s", text)
	}

	watcher := openPage(t, "http://"+r.address)
	watcher.waitFor(`$$(".lane").length === 2 && $$(".lane input").every((slider) => slider.disabled) && $(".explain").hidden`)
}

func TestAClickOnAPixelShowsWhoDrewIt(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("dots.p8", "function _draw()\n cls(1)\n circfill(40,90,3,8) --<b>bold</b>\nend")
	r.call("pico8_step", args{"frames": 2})
	p := openPage(t, r.link())
	p.waitFor(`$(".picture:not([hidden])") && $(".scrubber:not([hidden])")`)
	p.drag("s1", 41, 91, 41, 91)
	p.waitFor(`$(".writes summary")?.textContent === "circfill(40, 90, 3, 8)dots.p8:6 · frame 2" && $(".explainer .x").value === "41"`)
	p.waitFor(`$(".writes pre").textContent.includes("<b>bold</b>") && !$(".writes b") && !$(".mark").hidden`)

	p.click(".explain")
	p.waitFor(`$(".writes .call")?.textContent === "cls(1)" && document.activeElement === $(".explainer .x")`)
	p.click(".explainer .close")
	p.waitFor(`$(".explainer").hidden && $(".mark").hidden`)
}
