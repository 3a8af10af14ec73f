package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/plugins/web/site"
	"github.com/playhead-dev/playhead/plugins/web/source"
)

// events is the part of a runner that the browser's events touch, which they do from other goroutines.
type events struct {
	scripts      atomic.Pointer[source.Set]
	workerScript atomic.Pointer[string]
	// hasStrangers means that a page of another origin was in the tab, and may have stored something.
	hasStrangers atomic.Bool

	mu sync.Mutex
	// failures are the loads that have failed since they were last taken.
	failures []string
	// loading has the requests that a picture must wait for, and begun counts all that there have been.
	loading map[string]bool
	begun   int
}

func (r *runner) hear(method string, event json.RawMessage) {
	// What cannot be read has no fields, and then does nothing.
	switch method {
	case "Fetch.requestPaused":
		go r.answerRequest(event)
	case "Debugger.scriptParsed", "Debugger.scriptFailedToParse":
		script := &source.Script{}
		_ = chrome.Decode(event, script)
		r.scripts().Add(script)
	case "Debugger.paused":
		p := &pause{}
		_ = chrome.Decode(event, p)
		select {
		case r.pauses <- p:
		default: // a page is paused only once at a time
		}
	case "Network.requestWillBeSent", "Network.loadingFinished", "Network.loadingFailed":
		var request struct{ RequestID, Type string }
		_ = chrome.Decode(event, &request)
		r.events.noteLoad(request.RequestID, method == "Network.requestWillBeSent" && (request.Type == "Image" || request.Type == "Font"))
	case "Target.attachedToTarget":
		r.adoptWorker(event)
	default:
		r.tab.whileBlank(method, event)
	}
}

func (e *events) noteLoad(id string, isLoading bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !isLoading {
		delete(e.loading, id)
		return
	}
	if e.begun++; e.loading == nil {
		e.loading = map[string]bool{}
	}
	e.loading[id] = true
}

func (e *events) loads() (begun int, isLoading bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.begun, len(e.loading) > 0
}

// adoptWorker gives a worker the page's script. Until its own is about to run, it has no timers to replace.
func (r *runner) adoptWorker(event json.RawMessage) {
	var attached struct{ SessionID string }
	_ = chrome.Decode(event, &attached)
	worker, firstStatement := r.tab.Attached(attached.SessionID), params{"eventName": "scriptFirstStatement"}
	worker.Listen(func(method string, event json.RawMessage) {
		switch method {
		case "Target.attachedToTarget":
			r.adoptWorker(event)
		case "Debugger.paused":
			go func() {
				worker.Send("EventBreakpoints.removeInstrumentationBreakpoint", firstStatement)
				_ = worker.Call(context.Background(), "Runtime.evaluate", params{"expression": *r.events.workerScript.Load()}, nil) // it may have been ended
				worker.Send("Debugger.disable", nil)
			}()
		}
	})
	go func() {
		worker.Send("Target.setAutoAttach", attachToWorkers)
		worker.Send("Debugger.enable", nil)
		worker.Send("EventBreakpoints.setInstrumentationBreakpoint", firstStatement)
		worker.Send("Runtime.runIfWaitingForDebugger", nil)
	}()
}

func (r *runner) answerRequest(event json.RawMessage) {
	var paused struct {
		RequestID, ResourceType string
		Request                 struct {
			URL, Method     string
			Headers         map[string]string
			PostDataEntries []struct{ Bytes []byte }
		}
	}
	_ = chrome.Decode(event, &paused)
	request := site.Request{Method: paused.Request.Method, URL: paused.Request.URL, Headers: paused.Request.Headers, Kind: paused.ResourceType}
	for _, part := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, part.Bytes...)
	}
	// The browser asks for a page's icon when it likes.
	if request.URL == r.site.Origin+blankPath || request.Kind == "Other" && strings.HasPrefix(request.Headers["Accept"], "image/") {
		r.tab.answerBlank(paused.RequestID)
		return
	}
	if request.Kind == "Document" && !r.site.Owns(request.URL) {
		r.events.hasStrangers.Store(true)
	}
	answer, err := r.site.Answer(request)
	if problem := cmp.Or(err, site.Problem(request, answer)); problem != nil {
		r.events.noteFailure(fmt.Sprintf("failed to load %.200s: %v", strings.TrimPrefix(request.URL, r.site.Origin+"/"), problem))
	}
	if err != nil {
		r.send("Fetch.failRequest", params{"requestId": paused.RequestID, "errorReason": "InternetDisconnected"})
		return
	}
	var headers []params
	for name, values := range answer.Headers {
		for _, value := range values {
			headers = append(headers, params{"name": name, "value": value})
		}
	}
	r.send("Fetch.fulfillRequest", params{
		"requestId": paused.RequestID, "responseCode": answer.Status, "responsePhrase": cmp.Or(http.StatusText(answer.Status), "Unknown"),
		"responseHeaders": headers, "body": answer.Body,
	})
}

func (e *events) noteFailure(line string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.failures = append(e.failures, line)
}

// takeFailures sorts them, as they come in any order.
func (e *events) takeFailures() (lines []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	lines, e.failures = e.failures, nil
	slices.Sort(lines)
	return slices.Compact(lines)
}
