package viewer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const (
	mostWaitingInputs = 256
	// releaseTime is how long a plugin is given to play the last inputs, and say that a hold is over.
	releaseTime = 15 * time.Second
)

// hold is a tab's take-over of one session.
type hold struct {
	tab  *tab
	tile *tile
	// inputs is closed to hand back, so that all before it still reach the game.
	inputs chan json.RawMessage
	// released is closed when the plugin has said that the hold is over.
	released chan struct{}
	// active is whether the plugin has said that it is on. Guarded by board.mu.
	active bool
}

// confirm takes the plugin's word. The caller holds board.mu.
func (h *hold) confirm(active bool) {
	if h.active && !active {
		close(h.released)
	}
	h.active = active && h.isOn()
}

// driverFor says who has the controls, as a tab sees it. h may be nil.
func (h *hold) driverFor(t *tab) string {
	switch {
	case h == nil || !h.active:
		return ""
	case h.tab == t:
		return "you"
	}
	return "other"
}

func (t *tab) takeOver(id string) (err error) {
	h := &hold{tab: t, inputs: make(chan json.RawMessage, mostWaitingInputs), released: make(chan struct{})}
	t.board.change(func() {
		if h.tile, err = t.board.offering(id, pluginpb.ActionTakeOver); err != nil {
			return
		}
		if t.hold != nil && h.tile.hold == t.hold && t.hold.isOn() {
			h = nil // this tab has asked twice
			return
		}
		if h.tile.hold != nil && h.tile.hold.isOn() {
			err = fmt.Errorf("session %s is taken over already; wait until it is handed back", id)
			return
		}
		h.tile.hold = h
	})
	if err == nil && h != nil {
		t.handBack()
		t.hold = h
		go h.run()
	}
	return err
}

func (h *hold) isOn() bool {
	select {
	case <-h.released:
		return false
	default:
		return true
	}
}

func (t *tab) handBack() {
	if t.hold != nil {
		close(t.hold.inputs)
		t.hold = nil
	}
}

func (t *tab) passInput(held json.RawMessage) error {
	if t.hold == nil {
		return nil // it was on its way as the hold ended
	}
	select {
	case t.hold.inputs <- held:
		return nil
	default:
		t.handBack()
		return errors.New("the game is not keeping up with your input, so it was handed back")
	}
}

// run lasts as long as the plugin's action does.
func (h *hold) run() {
	t := h.tab
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	go func() {
		defer cancel()
		h.passInputs(ctx)
	}()

	result := t.host.Act(ctx, h.tile.backend, h.tile.id, pluginpb.ActionTakeOver, nil)
	if ctx.Err() != nil {
		// The page must not say that the agent may act before it may.
		select {
		case <-h.released:
		case <-time.After(releaseTime):
		}
	} else if result.IsError {
		t.notify(result.Text)
	}
	t.board.change(func() {
		if h.tile.hold == h {
			h.tile.hold = nil
		}
	})
}

// passInputs sends one at a time, as calls sent together could pass each other.
func (h *hold) passInputs(ctx context.Context) {
	for {
		select {
		case held, ok := <-h.inputs:
			if !ok {
				return
			}
			result := h.tab.host.Act(ctx, h.tile.backend, h.tile.id, pluginpb.ActionInput, held)
			if result.IsError && ctx.Err() == nil && h.isOn() {
				h.tab.notify(result.Text)
			}
		case <-ctx.Done():
			return
		}
	}
}
