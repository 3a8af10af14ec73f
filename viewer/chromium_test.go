package viewer

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var stopBrowser = func() {}

// browser is one Chromium for all of the tests.
var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	stopBrowser = func() {
		_ = chromedp.Cancel(ctx)
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// page is a tab of the browser.
type page struct {
	t     testing.TB
	ctx   context.Context
	close func()
}

func needsChromium(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "" {
		t.Skip("this needs chromium on PATH")
	}
}

// openPage fails the test if the page's script throws, or breaks its content policy.
func openPage(t testing.TB, url string) *page {
	t.Helper()
	needsChromium(t)
	parent, err := browser()
	must(t, err)
	ctx, cancel := chromedp.NewContext(parent)
	p := &page{t: t, ctx: ctx}
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && message.Source != "network" {
				t.Errorf("in the console: %v", message)
			}
		}
	})
	p.close = sync.OnceFunc(func() {
		cancel()
		listening.Wait()
	})
	t.Cleanup(p.close)
	p.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	must(p.t, chromedp.Do(ctx, steps...))
}

// evaluate runs an expression, in which $ and $$ find elements.
func evaluate[T any](p *page, expression string) T {
	p.t.Helper()
	const finders = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T]("{"+finders+expression+"}"))
	must(p.t, err)
	return value
}

func (p *page) waitFor(condition string) {
	p.t.Helper()
	eventually(p.t, condition, func() bool { return evaluate[bool](p, "Boolean("+condition+")") })
}

// click presses the middle of an element, once that is enabled, at rest and not covered. It takes a selector, or
// an expression that starts with $.
func (p *page) click(element string) {
	p.t.Helper()
	p.clickAt(p.middleOf(element), 1)
}

func (p *page) middleOf(element string) (at [2]float64) {
	p.t.Helper()
	if !strings.HasPrefix(element, "$") {
		element = fmt.Sprintf("$(%q)", element)
	}
	eventually(p.t, element+" can be clicked", func() bool {
		at = evaluate[[2]float64](p, `const e = `+element+`; e?.scrollIntoViewIfNeeded();
			const box = e?.getBoundingClientRect(), at = box && [box.x + box.width / 2, box.y + box.height / 2];
			if (window.aim?.at !== String(at)) {
				const aim = (window.aim = {at: String(at)});
				requestAnimationFrame(() => requestAnimationFrame(() => (aim.isAtRest = true)));
			}
			const isReady = at && aim.isAtRest && !e.disabled && e.contains(document.elementFromPoint(...at));
			if (isReady) aim = null;
			isReady ? at : [0, 0]`)
		return at != [2]float64{}
	})
	return at
}

func (p *page) clickAt(at [2]float64, count int64) {
	p.t.Helper()
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: "left", ClickCount: count})
		must(p.t, err)
	}
}

// says waits until the first element that matches has a text in it.
func (p *page) says(selector, text string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`$(%q)?.textContent.includes(%q)`, selector, text))
}

// boxOf returns where an element is in the window, as text.
func (p *page) boxOf(selector string) string {
	p.t.Helper()
	return evaluate[string](p, fmt.Sprintf(`JSON.stringify($(%q).getBoundingClientRect())`, selector))
}

func (p *page) key(kind input.DispatchKeyEventType, key, code string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: key, Code: code})
	must(p.t, err)
}

func (p *page) tap(key, code string) {
	p.t.Helper()
	p.key("keyDown", key, code)
	p.key("keyUp", key, code)
}

// mouse sends an event to a pixel of a session's picture.
func (p *page) mouse(session string, x, y float64, event input.DispatchMouseEventParams) {
	p.t.Helper()
	at := evaluate[[2]float64](p, fmt.Sprintf(`const c = $("[data-session=%s] canvas"), box = c.getBoundingClientRect();
		[box.x + (%v + 0.5) * box.width / c.width, box.y + (%v + 0.5) * box.height / c.height]`, session, x, y))
	event.X, event.Y = at[0], at[1]
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, event)
	must(p.t, err)
}

func (p *page) drag(session string, x, y, toX, toY float64) {
	p.t.Helper()
	p.mouse(session, x, y, input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1})
	p.mouse(session, toX, toY, input.DispatchMouseEventParams{Type: "mouseMoved", Button: "left", Buttons: 1})
	p.mouse(session, toX, toY, input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 1})
}

// shows reports whether a session's canvas has exactly the pixels of a PNG file.
func (p *page) shows(session string, file []byte) bool {
	p.t.Helper()
	encoded := evaluate[string](p, `$("[data-session=`+session+`] canvas").toDataURL().split(",")[1]`)
	canvas, err := base64.StdEncoding.DecodeString(encoded)
	must(p.t, err)
	got, want := pixelsOf(p.t, canvas), pixelsOf(p.t, file)
	return got.Rect == want.Rect && bytes.Equal(got.Pix, want.Pix)
}

func pixelsOf(t testing.TB, file []byte) *image.RGBA {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(file))
	must(t, err)
	pixels := image.NewRGBA(picture.Bounds())
	draw.Draw(pixels, pixels.Rect, picture, image.Point{}, draw.Src)
	return pixels
}
