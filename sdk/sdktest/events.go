package sdktest

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// eventLog keeps every event of a process, and grants each session that it asks for.
type eventLog struct {
	stream pluginpb.Backend_EventsClient

	mu      sync.Mutex // also keeps the stream to one sender
	events  []*pluginpb.Event
	ended   bool
	changed chan struct{} // closed and replaced
}

func followEvents(stream pluginpb.Backend_EventsClient) *eventLog {
	l := &eventLog{stream: stream, changed: make(chan struct{})}
	go func() {
		for l.add(stream.Recv()) {
			continue
		}
	}()
	return l
}

func (l *eventLog) add(event *pluginpb.Event, err error) (more bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.changed)
	l.changed, l.ended = make(chan struct{}), err != nil
	if event.GetOpen() != nil {
		event.SessionId = "s" + strconv.Itoa(len(l.events)+1)
		l.send(&pluginpb.Control{Kind: &pluginpb.Control_Grant{Grant: &pluginpb.Grant{SessionId: event.SessionId}}})
	}
	if !l.ended {
		l.events = append(l.events, event)
	}
	return !l.ended
}

// send leaves a broken stream for its reader to find. The caller holds mu.
func (l *eventLog) send(control *pluginpb.Control) { _ = l.stream.Send(control) }

func (l *eventLog) watch(sessionID string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.send(&pluginpb.Control{Kind: &pluginpb.Control_Watch{Watch: &pluginpb.Watch{SessionId: sessionID, Watching: true, Chunk: pluginpb.DefaultChunk}}})
}

func (l *eventLog) all() []*pluginpb.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.events
}

// await reports whether the events come to satisfy enough in time.
func (l *eventLog) await(patience time.Duration, enough func([]*pluginpb.Event) bool) bool {
	for timeout := time.After(patience); ; {
		l.mu.Lock()
		events, ended, changed := l.events, l.ended, l.changed
		l.mu.Unlock()
		if done := enough(events); done || ended {
			return done
		}
		select {
		case <-changed:
		case <-timeout:
			return false
		}
	}
}

// find waits for the first event of a session that matches. It returns nil if none comes in time.
func (l *eventLog) find(patience time.Duration, sessionID string, matches func(*pluginpb.Event) bool) (found *pluginpb.Event) {
	l.await(patience, func(events []*pluginpb.Event) bool {
		if i := slices.IndexFunc(events, func(e *pluginpb.Event) bool { return e.SessionId == sessionID && matches(e) }); i >= 0 {
			found = events[i]
		}
		return found != nil
	})
	return found
}
