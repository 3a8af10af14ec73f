package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
)

const (
	// mostIdleTabs is how many tabs wait for another game. Cleaning one takes a fraction of making one.
	mostIdleTabs = 8
	// idleTime is how long the browser outlasts its last game.
	idleTime = 2 * time.Minute
	// tabPatience bounds the making or the cleaning of a tab, and the start of the browser.
	tabPatience = time.Minute
	// blankPath is an empty page at any origin. A tab that waits there keeps its process for the next game.
	blankPath = "/__playhead__"
)

// tabs lends out the tabs of one browser. Each has a context of its own, so no storage or process is shared.
type tabs struct {
	mu      sync.Mutex
	browser *chrome.Browser
	idle    []*tab
	lent    int
	closing *time.Timer
}

type tab struct {
	*chrome.Session
	browser   *chrome.Browser
	contextID string
	shape     tabShape
	// ready is closed once the tab is clean and blank, or err says why it is not.
	ready chan struct{}
	err   error
}

// tabShape is what a tab must have in common with a game that takes it.
type tabShape struct {
	origin        string
	width, height int
	hasTouch      bool
}

// take returns a blank tab. It tries a second time, as a browser may die at any moment.
func (ts *tabs) take(ctx context.Context, shape tabShape) (t *tab, err error) {
	for range 2 {
		if t, err = ts.choose(ctx, shape); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			ts.giveBack(t, func(context.Context) error { return nil })
			return nil, ctx.Err()
		case <-t.ready:
		}
		if err = t.err; err == nil && !t.IsGone() {
			return t, nil
		}
		ts.giveBack(t, nil)
	}
	return nil, errors.Join(errors.New("the browser did not open a tab"), err)
}

func (ts *tabs) choose(ctx context.Context, shape tabShape) (*tab, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.browser == nil || ts.browser.IsGone() {
		ts.closeBrowser()
		program, err := chrome.Find()
		if err != nil {
			return nil, err
		}
		starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), tabPatience)
		defer cancel()
		if ts.browser, err = chrome.Start(starting, program); err != nil {
			return nil, err
		}
	}
	ts.lent++
	if i := slices.IndexFunc(ts.idle, func(t *tab) bool { return t.shape == shape }); i >= 0 {
		t := ts.idle[i]
		ts.idle = slices.Delete(ts.idle, i, i+1)
		return t, nil
	}
	t := &tab{browser: ts.browser, shape: shape}
	t.prepare(t.open)
	return t, nil
}

// spare has a tab made ready for the next game, unless one is by the time that the last boot has been answered.
func (ts *tabs) spare(shape tabShape) {
	time.AfterFunc(time.Second/2, func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		if ts.browser != nil && !slices.ContainsFunc(ts.idle, func(t *tab) bool { return t.shape == shape }) {
			t := &tab{browser: ts.browser, shape: shape}
			t.prepare(t.open)
			ts.keep(t)
		}
	})
}

// giveBack takes a tab that clean makes blank again. With a nil clean, it is closed.
func (ts *tabs) giveBack(t *tab, clean func(context.Context) error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if clean == nil || t.browser != ts.browser {
		go t.close()
	} else {
		t.prepare(clean)
		ts.keep(t)
	}
	if ts.lent--; ts.closing != nil {
		ts.closing.Stop()
	}
	ts.closing = time.AfterFunc(idleTime, ts.closeIfIdle)
}

func (ts *tabs) keep(t *tab) {
	if ts.idle = append(ts.idle, t); len(ts.idle) > mostIdleTabs {
		go ts.idle[0].close()
		ts.idle = ts.idle[1:]
	}
}

func (ts *tabs) closeIfIdle() {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.lent == 0 {
		ts.closeBrowser()
	}
}

func (ts *tabs) closeBrowser() {
	if ts.browser != nil {
		ts.browser.Close()
	}
	ts.browser, ts.idle = nil, nil
}

// prepare does work on the tab in the background, after any that is under way.
func (t *tab) prepare(work func(context.Context) error) {
	before, ready := t.ready, make(chan struct{})
	t.ready = ready
	go func() {
		defer close(ready)
		if before != nil {
			<-before
		}
		ctx, cancel := context.WithTimeout(context.Background(), tabPatience)
		defer cancel()
		if t.err == nil {
			t.err = work(ctx)
		}
	}()
}

func (t *tab) close() {
	<-t.ready
	t.browser.Send("Target.disposeBrowserContext", params{"browserContextId": t.contextID})
}

// attachToWorkers has each worker wait for its script.
var attachToWorkers = params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": []params{{"type": "worker"}}}

func (t *tab) open(ctx context.Context) error {
	var made struct{ BrowserContextID, TargetID, SessionID string }
	err := t.browser.Call(ctx, "Target.createBrowserContext", nil, &made)
	if t.contextID = made.BrowserContextID; err == nil {
		t.browser.Send("Browser.setDownloadBehavior", params{"behavior": "deny", "browserContextId": t.contextID})
		// Even unseen, a window's tabs and toolbar are drawn, at a cost like that of a game's boot.
		window := params{"url": "about:blank", "browserContextId": t.contextID, "newWindow": true, "windowState": "fullscreen"}
		err = t.browser.Call(ctx, "Target.createTarget", window, &made)
	}
	if err == nil {
		err = t.browser.Call(ctx, "Target.attachToTarget", params{"targetId": made.TargetID, "flatten": true}, &made)
	}
	if err != nil {
		return err
	}
	t.Session = t.browser.Attached(made.SessionID)
	t.Listen(t.whileBlank)
	width, height := t.shape.width, t.shape.height
	err = chrome.WaitAll(ctx,
		t.Send("Fetch.enable", nil),
		t.Send("Emulation.setDeviceMetricsOverride", params{
			"width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": 1, "mobile": false,
		}),
		t.Send("Page.navigate", params{"url": t.shape.origin + blankPath}),
	)
	if err != nil {
		return err
	}
	t.Send("Emulation.setLocaleOverride", params{"locale": "en-US"})
	return chrome.WaitAll(ctx,
		t.Send("Emulation.setTimezoneOverride", params{"timezoneId": "UTC"}),
		t.Send("Emulation.setFocusEmulationEnabled", params{"enabled": true}),
		t.Send("Emulation.setTouchEmulationEnabled", params{"enabled": t.shape.hasTouch, "maxTouchPoints": 10}),
		t.Send("Emulation.setEmulatedMedia", params{"features": []params{
			{"name": "prefers-color-scheme", "value": "light"}, {"name": "prefers-reduced-motion", "value": "no-preference"},
		}}),
		t.Send("Page.enable", nil),
		t.Send("Page.setBypassCSP", params{"enabled": true}),
		t.Send("Page.setInterceptFileChooserDialog", params{"enabled": true}),
		t.Send("Input.setInterceptDrags", params{"enabled": true}),
		t.Send("Network.enable", params{"maxTotalBufferSize": 1, "maxResourceBufferSize": 1}),
		t.Send("Animation.setPlaybackRate", params{"playbackRate": 0}),
		t.Send("Performance.enable", nil),
		t.Send("Debugger.enable", params{"maxScriptsCacheSize": 1 << 20}),
		t.Send("Target.setAutoAttach", attachToWorkers),
	)
}

// whileBlank deals with the events of a tab that no game has.
func (t *tab) whileBlank(method string, event json.RawMessage) {
	switch method {
	case "Fetch.requestPaused":
		var paused struct{ RequestID string }
		_ = chrome.Decode(event, &paused) // the browser then refuses the answer
		go t.answerBlank(paused.RequestID)
	case "Debugger.paused":
		go t.Send("Debugger.resume", nil)
	case "Page.javascriptDialogOpening":
		go t.Send("Page.handleJavaScriptDialog", params{"accept": true})
	}
}

func (t *tab) answerBlank(requestID string) {
	t.Send("Fetch.fulfillRequest", params{
		"requestId": requestID, "responseCode": http.StatusOK, "body": "", "responseHeaders": []params{{"name": "Content-Type", "value": "text/html"}},
	})
}

// clean leaves the page, and removes all that the next game could see of it.
func (t *tab) clean(ctx context.Context) error {
	t.Listen(t.whileBlank)
	if err := t.Call(ctx, "Page.navigate", params{"url": t.shape.origin + blankPath}, nil); err != nil {
		return err
	}
	return chrome.WaitAll(ctx,
		t.Send("Runtime.evaluate", params{"expression": `sessionStorage.clear(), localStorage.clear(), name = ""`}),
		t.Send("Storage.clearDataForOrigin", params{"origin": t.shape.origin, "storageTypes": "cookies,indexeddb,cache_storage,file_systems"}),
		t.Send("Network.clearBrowserCookies", nil),
		t.Send("Network.setCacheDisabled", params{"cacheDisabled": true}), // which empties the one in memory
		t.Send("Network.setCacheDisabled", params{"cacheDisabled": false}),
		t.Send("Page.resetNavigationHistory", nil),
	)
}
