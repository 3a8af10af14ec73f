package sdk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// controlsBuffer is how many changes of input may wait for the game.
const controlsBuffer = 256

// Controls is everything that a person holds.
type Controls struct {
	// Buttons are among [SessionInfo.Buttons].
	Buttons []string `json:"buttons" max:"32"`
	// Keys are characters, or lower-case names: space, enter, escape, tab,
	// backspace, delete, left, right, up, down, shift, ctrl.
	Keys []string `json:"keys" max:"32"`
	// Pointer is nil while it is off the picture.
	Pointer *Pointer `json:"pointer"`
	// Wheel is the notches turned since the last change. Up is positive.
	Wheel int `json:"wheel" min:"-100" max:"100"`
	// Text has been typed since the last change, by no key that is in Keys.
	Text string `json:"text"`
	// Listens asks for [Emitter.PlaySound], and Breaks for the game to stop at its breakpoints.
	Listens bool `json:"listens"`
	Breaks  bool `json:"breaks"`
}

// takeOver is a person's hold on a session.
type takeOver struct {
	controls chan Controls
	over     <-chan struct{}
}

// TakenOver reports whether a person has the controls. Long work that changes
// the game should stop when they take them. It is cheap enough for every frame.
func (e Emitter) TakenOver() bool {
	return e.mode != nil && e.mode.controls.Load() != nil
}

// UntilTakenOver returns a context that also ends when a person takes the controls, or at [Emitter.Pause].
// A session has one at a time.
func (e Emitter) UntilTakenOver(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if e.mode != nil {
		e.mode.onTakeOver.Store(&cancel)
	}
	if e.TakenOver() {
		cancel(nil)
	}
	return ctx, func() { cancel(nil) }
}

// ErrPaused is the cause of a context that [Emitter.Pause] has ended.
var ErrPaused = errors.New("a person paused it in the viewer")

// Pause ends the context of [Emitter.UntilTakenOver], if there is one, for a person who does not want the controls.
func (e Emitter) Pause() {
	if e.mode == nil {
		return
	}
	if stopWork := e.mode.onTakeOver.Load(); stopWork != nil {
		(*stopWork)(ErrPaused)
	}
}

// Admit refuses an agent's call that could change the session while a person
// has its controls.
func (s *Session[T]) Admit(call *tool.Call) error {
	if s.TakenOver() && !call.Action && !call.ReadOnly {
		return fmt.Errorf("a person has taken over session %s in the viewer, so %s did nothing; "+
			"read-only tools still work, and the others will once they hand it back", s.ID, call.Name)
	}
	return nil
}

// untilCancelled are the arguments of an action with no time limit to speak of.
type untilCancelled struct{}

func (untilCancelled) TimeLimit() time.Duration { return 30 * 24 * time.Hour }

// takeOver lasts as long as the person's hold does. Whatever loses the person,
// be it the tab, the socket or the host, cancels the call and so ends the hold.
func (r *Sessions[T]) takeOver(ctx context.Context, call *tool.Call, _ untilCancelled) (*tool.Result, error) {
	s, err := r.Find(call, "")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-s.closed:
			cancel()
		case <-ctx.Done():
		}
	}()
	hold := &takeOver{controls: make(chan Controls, controlsBuffer), over: ctx.Done()}
	if !s.mode.controls.CompareAndSwap(nil, hold) {
		return nil, fmt.Errorf("someone else has taken over session %s; wait until they hand it back", s.ID)
	}
	if stopWork := s.mode.onTakeOver.Load(); stopWork != nil {
		(*stopWork)(nil)
	}
	s.showTakenOver()
	defer func() {
		s.mode.controls.Store(nil)
		s.showTakenOver()
	}()
	return nil, r.config.TakeOver(ctx, s, hold.controls)
}

// showTakenOver sends the latest word, though one hold may begin as another ends.
func (s *Session[T]) showTakenOver() {
	s.announcing.Lock()
	defer s.announcing.Unlock()
	s.send(&pluginpb.Event{Kind: &pluginpb.Event_TakenOver{TakenOver: &pluginpb.TakenOver{Active: s.TakenOver()}}})
}

func (r *Sessions[T]) input(ctx context.Context, call *tool.Call, held Controls) (*tool.Result, error) {
	s, err := r.Find(call, "")
	if err != nil {
		return nil, err
	}
	for _, button := range held.Buttons {
		if !slices.Contains(s.Info.Buttons, button) {
			return nil, tool.BadArguments("there is no button %q; choose from: %s", button, strings.Join(s.Info.Buttons, ", "))
		}
	}
	if !s.Info.Keyboard {
		held.Keys = nil
	}
	if !s.Info.Typing {
		held.Text = ""
	}
	if !s.Info.Pointer {
		held.Pointer, held.Wheel = nil, 0
	}
	hold := s.mode.controls.Load()
	if hold == nil {
		return nil, fmt.Errorf("no one has taken over session %s; do that first", s.ID)
	}
	select {
	case hold.controls <- held:
	case <-hold.over:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return nil, nil
}
