package okinawa

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/demo"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The states of a session, as the viewer shows them.
const (
	stateRunning = "running"
	stateStalled = "not rendering"
	stateGone    = "not running"
)

type session = sdk.Session[*app]

// app is a session's state. It is safe for concurrent use, as the viewer and
// the release of input must not wait behind a long call.
type app struct {
	link  *link
	place *place
	// demo is set if this session started the bundled app.
	demo *demo.App
	// implicit marks a session that was opened without okinawa_connect.
	implicit bool
	handover handover

	// emitter is set once the session has opened.
	emitter atomic.Pointer[sdk.Emitter]
	// wanted wakes the watcher, and life ends it.
	wanted chan struct{}
	life   context.Context
	end    context.CancelFunc

	mu    sync.Mutex
	shown status
	frame int
	// pictured is when the picture on show was taken.
	pictured time.Time
}

type status struct {
	frame          int
	state, failure string
}

// record is what the host keeps of a session, to restore it.
type record struct {
	URL            string
	Demo, Implicit bool
	Block          *block
}

func (b *backend) newApp(at address) *app {
	a := &app{link: newLink(at), place: b.places.at(at), wanted: make(chan struct{}, 1)}
	a.life, a.end = context.WithCancel(context.Background())
	a.emitter.Store(&sdk.Emitter{})
	return a
}

func (a *app) events() *sdk.Emitter { return a.emitter.Load() }

// open makes a session of an app that has answered.
func (b *backend) open(call *tool.Call, a *app) (*session, error) {
	info := sdk.SessionInfo{Title: a.link.address.url.Host, Actions: []string{sdk.ActionReleaseInput}, Live: true, Keyboard: true, Pointer: true}
	if a.demo != nil {
		info.Title = "demo app"
	}
	s, err := b.sessions.Open(call, info, a)
	if err != nil {
		a.link.close()
		return nil, err
	}
	b.begin(s, a)
	return s, nil
}

func (b *backend) begin(s *session, a *app) {
	a.emitter.Store(&s.Emitter)
	a.place.apps.Store(a, nil)
	if s.Client == "" {
		b.anonymous.Store(s, a.implicit)
	}
	a.save()
	a.showStatus(stateRunning, "")
	go a.watch()
}

// sessionFor finds the session of a call. A caller that has none gets one on
// the configured address.
func (b *backend) sessionFor(ctx context.Context, call *tool.Call, id string) (*session, error) {
	if s, found, err := b.existingSession(call, id); found {
		return s, err
	}
	at, err := resolve("", b.configured)
	if err != nil {
		return nil, err
	}
	a := b.newApp(at)
	a.implicit = true
	// The app is asked outside the lock, as it may be slow to answer.
	_, err = a.visit(ctx, call)
	b.opening.Lock()
	defer b.opening.Unlock()
	s, found, refusal := b.existingSession(call, id)
	if err != nil || found {
		a.link.close()
		return s, errors.Join(err, refusal)
	}
	return b.open(call, a)
}

// existingSession gives found as false if a session should be opened for the call.
func (b *backend) existingSession(call *tool.Call, id string) (s *session, found bool, err error) {
	named := id != "" || call.Session != ""
	if !named && call.Client == "" {
		// Such clients share the configured app, until one of them connects to
		// another: a call without an id could then be meant for either.
		for other, implicit := range b.anonymous.Range {
			if id = other.(*session).ID; !implicit.(bool) {
				id, named = "", true
				break
			}
		}
	}
	if !named && id == "" && len(b.sessions.List(call)) == 0 {
		return nil, false, nil
	}
	s, err = b.sessions.Find(call, id)
	return s, true, err
}

func (a *app) save() {
	saved := record{Demo: a.demo != nil, Implicit: a.implicit, Block: a.place.blockBy(a)}
	if !a.link.address.trusted {
		saved.URL = a.link.address.String()
	}
	entry, _ := json.Marshal(saved) // it has only plain fields
	a.events().Rewrite(entry)
}

func (b *backend) restore(_ context.Context, s *session, entries [][]byte) (*app, error) {
	var saved record
	if len(entries) != 1 || json.Unmarshal(entries[0], &saved) != nil {
		return nil, errors.New("its address was not recorded")
	}
	if saved.Demo {
		return nil, errors.New("the demo app ran in the plugin, and ended with it")
	}
	at, err := resolve(saved.URL, b.configured)
	if err != nil {
		return nil, err
	}
	a := b.newApp(at)
	a.implicit = saved.Implicit
	if saved.Block != nil {
		a.place.setBlock(a, saved.Block)
	}
	b.begin(s, a)
	return a, nil
}

// farewellTime fits the second that a plugin has to tidy up.
const farewellTime = 800 * time.Millisecond

func (b *backend) closeSession(s *session, _ sdk.CloseReason) {
	a := s.State
	a.end()
	a.place.apps.Delete(a)
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	_, _ = a.releaseOwnBlock(ctx) // the block still expires, and the person has the chord
	a.link.close()
	b.anonymous.Delete(s)
	if a.demo != nil {
		b.demos.keep(a.demo)
	}
}

// outage is the error of an app that is not answering, as against one that refuses a call.
type outage struct {
	error
	state string
}

// outageOf is the state that an error shows the app to be in, or "" if it is no outage.
func outageOf(err error) (state string) {
	found, _ := errors.AsType[outage](err)
	return found.state
}

// failed shows an error as the session's state, and returns it as an outage.
func (a *app) failed(state string, err error) error {
	if a.showStatus(state, err.Error()); state == stateGone {
		a.events().ShowGate(false, 0) // a block ends with its app
	}
	return outage{err, state}
}

func (a *app) isStalled() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.shown.state == stateStalled
}

func (a *app) showStatus(state, failure string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if now := (status{a.frame, state, failure}); now != a.shown {
		a.shown = now
		a.events().ShowStatus(a.frame, state, failure)
	}
}
