package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
	"github.com/playhead-dev/playhead/plugins/web/page"
)

// link is a runner's line to its tab. After an error, which means that the engine broke, every call does
// nothing, so the error is looked at once, when a piece of work is done.
type link struct {
	tab *tab
	// ctx is that of the runner's present caller.
	ctx context.Context
	err error
	// page is the handle of the page's script, once it has been asked for.
	page   handle
	pauses chan *pause

	// limit times share is the CPU time after which the game's code is taken to run for ever.
	limit time.Duration
	share float64
	// isLate is closed when the time of a batch is up.
	isLate   <-chan struct{}
	isHalted bool
}

// handle is the protocol's id of an object.
type handle string

// remote is a value in the page.
type remote struct {
	Type, Description, UnserializableValue string
	ObjectID                               handle
	Value                                  json.RawMessage
}

// outcome is what came of running code.
type outcome struct {
	Result           remote
	ExceptionDetails *struct {
		Text      string
		Exception remote
	}
}

// problem describes what was thrown, if anything was.
func (o *outcome) problem() string {
	if o.ExceptionDetails == nil {
		return ""
	}
	thrown := o.ExceptionDetails.Exception
	return cmp.Or(thrown.Description, string(thrown.Value), o.ExceptionDetails.Text)
}

// oldestBrowser is the first version that has all that the page's script uses.
const oldestBrowser = 126

func (l *link) fail(err error) { l.err = cmp.Or(l.err, err) }

func (l *link) send(method string, p params) *chrome.Pending { return l.tab.Send(method, p) }

// call runs a command. It is for one that the browser has no reason to refuse.
func (r *runner) call(method string, p params, result any) {
	if r.err == nil {
		r.await(r.send(method, p), result)
	}
}

func (r *runner) await(command *chrome.Pending, result any) { r.fail(r.answerTo(command, result)) }

// try runs a command, and returns the browser's refusal of it.
func (r *runner) try(method string, p params, result any) error {
	return r.refusalOf(r.send(method, p), result)
}

func (r *runner) refusalOf(command *chrome.Pending, result any) error {
	err := r.answerTo(command, result)
	if _, isRefusal := errors.AsType[*chrome.Error](err); !isRefusal {
		r.fail(err)
	}
	return err
}

// answerTo waits for a command. Meanwhile it sees to the page's pauses, and watches for code that never
// ends. If it stops such code, the command has no result.
func (r *runner) answerTo(command *chrome.Pending, result any) error {
	dog := watchdog{}
	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()
	for r.err == nil {
		select {
		case <-command.Done():
			return command.Wait(context.Background(), result)
		case p := <-r.pauses:
			r.onPause(p)
			dog = watchdog{}
		case <-ticker.C:
			if dog.hasStoppedCode(r) {
				return nil
			}
		case <-r.tab.Gone():
			return chrome.ErrGone
		case <-r.ctx.Done():
			return fmt.Errorf("the page did not answer in time (%w)", r.ctx.Err())
		}
	}
	return r.err
}

// invoke calls a function of the page's script. Its arguments are handles, remotes or plain data.
func (r *runner) invoke(name string, options params, args ...any) remote {
	if r.page == "" {
		var found outcome
		r.call("Runtime.evaluate", params{"expression": "globalThis.__playhead" + page.Mark}, &found)
		if r.page = found.Result.ObjectID; r.page == "" && !r.isHalted {
			r.call("Runtime.evaluate", params{"expression": page.Script(r.settings)}, &found) // for its error
			r.fail(fmt.Errorf("this browser could not take over the page; it needs to be version %d or later (%.300s)", oldestBrowser, found.problem()))
		}
	}
	arguments := []params{{"value": name}}
	for _, arg := range args {
		arguments = append(arguments, argumentOf(arg))
	}
	options["objectId"], options["arguments"], options["objectGroup"] = r.page, arguments, passingGroup
	options["functionDeclaration"] = "function(name, ...args) { return this[name](...args) }" + page.Mark
	var out outcome
	if r.page != "" {
		r.call("Runtime.callFunctionOn", options, &out)
	}
	if out.ExceptionDetails != nil {
		r.fail(fmt.Errorf("the page's script failed in %s: %.400s", name, out.problem()))
	}
	return out.Result
}

// passingGroup has the handles that are needed only until the question at hand is answered.
const passingGroup = "passing"

func (r *runner) releaseHandles() {
	r.send("Runtime.releaseObjectGroup", params{"objectGroup": passingGroup})
}

func argumentOf(arg any) params {
	value, isRemote := arg.(remote)
	if id, isHandle := arg.(handle); isHandle {
		value, isRemote = remote{ObjectID: id}, true
	}
	switch {
	case !isRemote:
		return params{"value": arg}
	case value.ObjectID != "":
		return params{"objectId": value.ObjectID}
	case value.UnserializableValue != "":
		return params{"unserializableValue": value.UnserializableValue}
	case value.Value != nil:
		return params{"value": value.Value}
	}
	return params{}
}

// ask calls a function that returns at once, which it does even while the game is paused.
func (r *runner) ask(name string, result any, args ...any) {
	r.decode(r.invoke(name, params{"returnByValue": true, "silent": true}, args...), result)
}

// askHandle is ask for an object that stays in the page.
func (r *runner) askHandle(name string, args ...any) handle {
	return r.invoke(name, params{"silent": true}, args...).ObjectID
}

// drive calls a function that lets the game's code run, and waits for its promise.
func (r *runner) drive(name string, result any, args ...any) {
	if !r.isHalted {
		r.decode(r.invoke(name, params{"returnByValue": true, "awaitPromise": true}, args...), result)
	}
}

func (r *runner) decode(value remote, result any) {
	if result != nil && value.Value != nil {
		r.fail(chrome.Decode(value.Value, result))
	}
}
