package viewer

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestTheCanvasEqualsTheToolsPicture(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8", "okinawa")
	p := openPage(t, "http://"+r.address)
	p.waitFor(`!$("#empty").hidden`)
	r.bootDemo()
	r.call("okinawa_connect", args{"url": "demo"})
	p.waitFor(`$$(".picture:not([hidden])").length === 2 && $("#empty").hidden`)

	before := r.call("okinawa_view_frame", nil).Picture
	r.call("okinawa_view", args{"yaw_deg": 70})
	app := r.call("okinawa_view_frame", nil).Picture
	cart := r.call("pico8_step", args{"buttons": []string{"right"}, "frames": 200, "scale": 1}).Picture
	eventually(t, "both canvases match", func() bool { return p.shows("s1", cart) && p.shows("s2", app) })
	if p.shows("s2", before) {
		t.Error("the app's canvas also matches an earlier picture")
	}
	p.waitFor(`$("[data-session=s1] .frame").textContent === "200" && $("[data-session=s1] .held").title === "right"`)
	if scale := evaluate[float64](p, `$("[data-session=s1] canvas").getBoundingClientRect().width / 128`); scale != 3 {
		t.Errorf("a pixel is %v wide", scale)
	}
}

func TestAPersonMovesThePlayer(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootDemo()
	p := openPage(t, r.link())
	p.click(".take-over")
	p.waitFor(`$("[data-driver=you]")`)
	p.key("keyDown", "ArrowRight", "ArrowRight")
	eventually(t, "the player has walked", func() bool { return r.holds("player.x > 20") })
	p.key("keyUp", "ArrowRight", "ArrowRight")
	p.tap("Escape", "Escape")
	p.waitFor(`!$("[data-driver=you]") && document.activeElement === $(".take-over")`)
	r.call("pico8_step", nil)

	p.do(chromedp.KeyEvent("\r"))
	p.waitFor(`$("[data-driver=you]")`)
	p.close()
	eventually(t, "closing the tab hands back", func() bool { return !r.try("pico8_step", nil).Refused })
}

func TestEveryDeviceReachesACart(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("devices.p8", `poke(0x5f2d,1) pressed,typed,clicks="","",""
function _update()
 for b=0,5 do if (btnp(b) and sub(pressed,-1)!=tostr(b)) pressed..=b
 end
 while (stat(30)) typed..=stat(31)
 if (stat(34)==1 and not down) clicks..=stat(32)..","..stat(33)
 down=stat(34)==1
end`)
	p := openPage(t, PlayLink(r.link(), "s1"))
	p.waitFor(`$(".enlarged[data-driver=you] .picture:not([hidden])")`)
	if address := evaluate[string](p, `location.href + document.documentElement.outerHTML`); strings.Contains(address, r.token) {
		t.Error("the token is in the page or its address")
	}
	expect := func(condition string) {
		t.Helper()
		eventually(t, condition, func() bool { return r.holds(condition) })
	}
	p.tap("z", "KeyZ")
	p.tap("k", "KeyK")
	expect(`pressed=="4" and typed=="zk"`)
	p.drag("s1", 17, 99, 17, 99)
	expect(`clicks=="17,99"`)
	p.click(`.cap[title=up]`)
	expect(`pressed=="42"`)
	// Chromium cannot be given a gamepad, so the page is.
	evaluate[chromedp.Void](p, `navigator.getGamepads = () => [null, {axes: [-1, 0], buttons: []}]`)
	expect(`pressed=="420"`)
	evaluate[chromedp.Void](p, `navigator.getGamepads = () => [{axes: [0, 0], buttons: [{}, {pressed: true}]}]`)
	expect(`pressed=="4205"`)

	p.do(chromedp.Reload())
	p.waitFor(`$("[data-connection=control]")`)
}

func TestAPersonWorksThePauseMenu(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("menu.p8", `menuitem(1,"item",function(b) chosen=b end) function _update() paused=paused or btn(6) end`)
	p := openPage(t, PlayLink(r.link(), "s1"))
	p.waitFor(`$(".enlarged[data-driver=you] .picture:not([hidden])")`)
	p.tap("Enter", "Enter")
	eventually(t, "Enter pauses", func() bool { return r.holds("paused==true") })
	p.tap("ArrowDown", "ArrowDown")
	p.tap("x", "KeyX")
	eventually(t, "the item is chosen", func() bool { return r.holds("chosen==112") })
}

func TestAPersonUsesALiveApp(t *testing.T) {
	r := newRig(t, rigOptions{}, "okinawa")
	r.call("okinawa_connect", args{"url": "demo"})
	r.call("okinawa_input", args{"enabled": false, "seconds": 600})
	type widget struct {
		X, Y, W, H float64
		Value      any
	}
	state := func() (s struct {
		UI       map[string]widget
		Position struct{ X, Z float64 }
		Input    struct{ Enabled bool }
	}) {
		must(t, json.Unmarshal([]byte(r.call("okinawa_get_state", nil).Text), &s))
		return s
	}
	p := openPage(t, r.link())
	p.waitFor(`$(".picture:not([hidden])") && $(".plot:not([hidden])") && /Back in (10:00|9:\d\d)/.test($(".countdown").textContent)`)
	p.click(".release")
	p.waitFor(`$(".gate").hidden`)
	before := state()
	if !before.Input.Enabled {
		t.Error("the gate is still shut")
	}

	p.click(".take-over")
	p.waitFor(`$("[data-driver=you]")`)
	if got := r.try("okinawa_press_key", args{"key": "w"}); !got.Refused || !strings.Contains(got.Text, "a person has taken over") {
		t.Errorf("the agent's key: %s", got.Text)
	}
	middle := func(name string) (x, y float64) { w := before.UI[name]; return w.X + w.W/2, w.Y + w.H/2 }
	x, y := middle("button")
	p.drag("s1", x, y, x, y)
	x, y = middle("card")
	p.drag("s1", x, y, x-40, y-10)
	x, y = middle("list")
	p.mouse("s1", x, y, input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: 1, DeltaY: 200})
	p.tap("w", "KeyW")
	p.tap("Escape", "Escape")
	p.waitFor(`!$("[data-driver=you]")`)

	told := r.call("okinawa_view", nil)
	after := state()
	got := fmt.Sprintln(after.UI["button"].Value, after.UI["card"].X-before.UI["card"].X, after.UI["list"].Value != 0.0, after.Position != before.Position)
	if got != "1 -40 true true\n" {
		t.Errorf("clicks, the card's move, scrolled, walked: %s", got)
	}
	if string(told.PersonPlayed) != `{"clicks":1,"drags":1,"keys":1,"wheel_turns":1}` {
		t.Errorf("the agent is not told: %s", told.Text)
	}

	p.click(".take-over")
	p.waitFor(`$("[data-driver=you]")`)
	p.key("keyDown", "s", "KeyS")
	eventually(t, "a held key walks much further than a tap", func() bool {
		now := state().Position
		return math.Hypot(now.X-after.Position.X, now.Z-after.Position.Z) > 1.5
	})
}

func TestThePageComesBackAfterARestart(t *testing.T) {
	first := newRig(t, rigOptions{}, "pico8")
	first.bootDemo()
	p := openPage(t, PlayLink(first.link(), "s1"))
	p.waitFor(`$("[data-driver=you]")`)
	first.stop()
	p.waitFor(`$("[data-connection=offline]") && !$("[data-driver=you]")`)

	second := newRig(t, rigOptions{address: first.address}, "pico8")
	second.bootCode("second.p8", "function _draw() cls(3) end")
	picture := second.call("pico8_step", args{"scale": 1}).Picture
	p.waitFor(`$$(".title").map((e) => e.textContent).join() === "second.p8" && $$(".call").length === 2`)
	eventually(t, "the new game shows", func() bool { return p.shows("s1", picture) })
	p.waitFor(`$("#banner").textContent.includes("control needs its new link") && $(".take-over").disabled`)
}

func TestMarkupStaysText(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	r := newRig(t, rigOptions{}, "pico8")
	p := openPage(t, r.link())
	r.bootCode(markup+".p8", `printh("`+markup+`") function _update() assert(false,"`+markup+`") end`)
	r.try("pico8_step", args{"keys": []string{markup}})
	p.waitFor(`$(".call[data-outcome=error]")`)
	p.click(".call[data-outcome=error] summary")
	for _, place := range []string{".title", ".log-line", ".call .brief", ".call .reason", ".call pre", ".failure strong", ".failure pre", ".cap.extra"} {
		p.waitFor(fmt.Sprintf(`$(%q)?.textContent.includes(%q)`, place, markup))
	}
	if evaluate[bool](p, `$("img[onerror]") !== null`) {
		t.Error("the markup became an element")
	}
}

func TestFiltersAndAStrangersSession(t *testing.T) {
	r := newRig(t, rigOptions{}, "static", "pico8")
	r.call("static_open", nil)
	r.bootCode("log.p8", `printh("red fox") printh("red hen") printh("grey fox")`)
	r.try("pico8_step", args{"frames": 0})
	p := openPage(t, r.link())
	eventually(t, "the stranger's session is watched", func() bool { return r.call("static_show", nil).Watched })
	p.waitFor(`$("[data-session=s1] canvas").width === 4 && $("[data-session=s1] .take-over").hidden && $(".cap[title=fire]")`)

	p.do(chromedp.SendKeys(chromedp.CSS("#log input"), "FOX s2 red"))
	p.waitFor(`$$(".log-line .text").map((e) => e.textContent).join() === "red fox"`)
	p.click(".errors-only")
	p.waitFor(`$$(".call .name").map((e) => e.textContent).join() === "pico8_step"`)

	// Enlarged, the cart pushes the other tile out of view.
	p.click("[data-session=s2] .enlarge")
	eventually(t, "the hidden tile is not watched", func() bool { return !r.call("static_show", nil).Watched })
	p.do(chromedp.EmulateViewport(320, 640))
	p.waitFor(`document.documentElement.scrollWidth <= 320 && $("[data-session=s2] canvas").clientWidth === 256`)
}
