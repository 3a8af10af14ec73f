package sdk

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// SessionInfo is what a session is and can do, for a viewer that knows no engine.
type SessionInfo struct {
	Title   string
	Buttons []string
	// Actions are the names of those [Backend.Actions] that this session offers.
	Actions []string
	// Keyboard, Pointer and Typing say what a person's [Controls] may have, besides Buttons.
	Keyboard, Pointer, Typing bool
	// MapsKeys means that the game's own keys press its Buttons, so the viewer binds none to them.
	MapsKeys bool
	// Sound means that a person who listens gets [Emitter.PlaySound].
	Sound bool
	// Live marks a game that runs by its own clock, not a step at a time.
	Live bool
}

// CloseReason says why a session is closing.
type CloseReason int

const (
	// Requested means that the backend called [Session.Close].
	Requested CloseReason = iota
	// Abandoned means that its client has been silent for a day.
	Abandoned
	// Exiting means that the plugin is about to exit. There is a second to tidy up.
	Exiting
	// Sleeping means that it stays in the store, and may be restored later or elsewhere.
	Sleeping
)

// Session is one game or app. Its methods may be called from any goroutine.
type Session[T any] struct {
	ID     string
	Client string
	Info   SessionInfo
	// State belongs to the owner goroutine: touch it only inside [Session.Do].
	State T

	Emitter

	registry *Sessions[T]
	// jobs has no buffer: waiting senders are served in order, and can give up.
	jobs   chan func()
	closed chan struct{}

	announcing sync.Mutex
}

func (r *Sessions[T]) start(id, client string, info SessionInfo, state T) *Session[T] {
	s := &Session[T]{
		ID: id, Client: client, Info: info, State: state,
		Emitter:  Emitter{id: id, host: r.host, mode: &emitterMode{}},
		registry: r, jobs: make(chan func()), closed: make(chan struct{}),
	}
	go s.own()
	return s
}

func (s *Session[T]) own() {
	for {
		select {
		case job := <-s.jobs:
			job()
		case <-s.closed:
			return
		}
	}
}

// Do runs work on the session's owner goroutine, after the work before it.
// If ctx ends first, work never runs; once it has begun, Do waits for it.
// A panic becomes an error. work must not call Do or Close on its own session.
func (s *Session[T]) Do(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	select {
	case s.jobs <- func() { done <- s.run(work) }:
		return <-done
	case <-s.closed:
		return s.closedError()
	case <-ctx.Done():
		return fmt.Errorf("session %s was busy with an earlier call, so nothing was done; try again when that has answered", s.ID)
	}
}

func (s *Session[T]) run(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = tool.Panicked("session "+s.ID, cause)
		}
	}()
	select {
	case <-s.closed:
		return s.closedError()
	default:
		return work()
	}
}

func (s *Session[T]) closedError() error {
	return fmt.Errorf("session %s is closed; start another with %s", s.ID, s.registry.opener())
}

// Close ends the session once the work before it is done.
func (s *Session[T]) Close(ctx context.Context) error {
	return s.close(ctx, Requested)
}

func (s *Session[T]) close(ctx context.Context, why CloseReason) error {
	return s.Do(ctx, func() error {
		closed := &pluginpb.Closed{}
		defer func() {
			s.registry.remove(s.ID)
			s.mode.watched.Store(false)
			close(s.closed)
			// The host keeps the sessions of an exiting plugin, to restore them.
			if why != Exiting {
				s.send(&pluginpb.Event{Kind: &pluginpb.Event_Closed{Closed: closed}})
			}
		}()
		switch why {
		case Abandoned:
			closed.Reason = validText("its client was silent for a day" + s.keep(ctx))
		case Sleeping:
			closed.Reason = "it went back to the store"
		}
		if release := s.registry.config.Close; release != nil {
			release(s, why)
		}
		return nil
	})
}

// keep returns what became of an abandoned session, as the end of a sentence.
func (s *Session[T]) keep(ctx context.Context) string {
	if s.registry.config.Keep == nil {
		return ""
	}
	path, err := s.registry.config.Keep(ctx, s)
	if err != nil {
		slog.Warn("an abandoned session could not be saved", "session", s.ID, "error", err)
		return fmt.Sprintf(", and it could not be saved (%v)", err)
	}
	slog.Info("an abandoned session was saved", "session", s.ID, "path", path)
	return ", and it is saved as " + path
}
