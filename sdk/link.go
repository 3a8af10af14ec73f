package sdk

import (
	"errors"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// hostLink is the host as sessions see it.
type hostLink interface {
	// open asks for a session's id. There is one request at a time.
	open(request *pluginpb.Open) (id string, err error)
	send(event *pluginpb.Event)
}

// noHost serves a backend whose tools are run directly.
type noHost struct{ opened int }

func (h *noHost) open(*pluginpb.Open) (string, error) {
	h.opened++
	return "s" + strconv.Itoa(h.opened), nil
}

func (*noHost) send(*pluginpb.Event) {}

// eventLink is the plugin's end of the Events stream.
type eventLink struct {
	connected chan struct{} // closed once stream is set
	ended     chan struct{}
	grants    chan *pluginpb.Grant
	sent      atomic.Uint64

	mu     sync.Mutex // a stream takes one sender at a time
	stream pluginpb.Backend_EventsServer
}

func newEventLink() *eventLink {
	return &eventLink{connected: make(chan struct{}), ended: make(chan struct{}), grants: make(chan *pluginpb.Grant, 1)}
}

// serve reads the host's side of the stream until it ends.
func (l *eventLink) serve(stream pluginpb.Backend_EventsServer, watch func(*pluginpb.Watch), onMemory func(int)) error {
	l.stream = stream
	close(l.connected)
	defer close(l.ended)

	// Watches wait for the registry, which may be waiting for a grant.
	previous := make(chan struct{})
	close(previous)
	for {
		control, err := stream.Recv()
		if err != nil {
			return err
		}
		switch kind := control.Kind.(type) {
		case *pluginpb.Control_Grant:
			l.grants <- kind.Grant
		case *pluginpb.Control_Memory:
			if onMemory != nil {
				onMemory(int(kind.Memory.Bytes))
			}
		case *pluginpb.Control_Watch:
			before, done := previous, make(chan struct{})
			previous = done
			go func() {
				defer close(done)
				<-before
				watch(kind.Watch)
			}()
		}
	}
}

func (l *eventLink) send(event *pluginpb.Event) {
	<-l.connected
	l.mu.Lock()
	defer l.mu.Unlock()
	// A failed send ends the stream, and with it the host ends this process.
	_ = l.stream.Send(event)
	l.sent.Add(1)
}

func (l *eventLink) open(request *pluginpb.Open) (string, error) {
	l.send(&pluginpb.Event{Kind: &pluginpb.Event_Open{Open: request}})
	select {
	case grant := <-l.grants:
		if grant.SessionId == "" {
			return "", errors.New(grant.Refusal)
		}
		return grant.SessionId, nil
	case <-l.ended:
		return "", errors.New("the host has gone")
	}
}
