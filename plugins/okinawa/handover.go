package okinawa

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/playhead-dev/playhead/sdk/tool"
)

var errTakenOver = errors.New("a person took over in the viewer, so this call was cut short")

// handover is what passes between a session's agent and a person who takes over its app.
type handover struct {
	mu sync.Mutex
	// interrupt cuts short the agent's latest call that changes the app.
	interrupt context.CancelCauseFunc
	// played counts what the person has done of each kind, since the agent's last result.
	played map[string]int
}

// asAgent runs an agent's work on an app, giving way to a person on any of that app's sessions.
func (a *app) asAgent(ctx context.Context, call *tool.Call, work func(context.Context) (*tool.Result, error)) (*tool.Result, error) {
	h := &a.handover
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if !call.ReadOnly {
		h.mu.Lock()
		h.interrupt = cancel
		h.mu.Unlock()
	}
	if driven := a.place.driven.Load(); driven != nil {
		if err := driven.Admit(call); err != nil {
			return nil, err
		}
	}
	result, err := work(ctx)
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errTakenOver):
		return nil, errTakenOver
	case outageOf(err) == stateGone: // there may never be another result
		if played := h.take(); played != nil {
			text, _ := json.Marshal(played) // plain data
			err = fmt.Errorf("%w; before that, person_played: %s", err, text)
		}
	case err == nil && strings.HasPrefix(result.Text, "{"):
		a.reportPerson(result)
	}
	return result, err
}

func (a *app) reportPerson(result *tool.Result) {
	if played := a.handover.take(); played != nil {
		result.Put("person_played", played)
	}
	if a.place.driven.Load() != nil {
		result.Put("taken_over", true)
	}
}

func (h *handover) take() (played map[string]int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	played, h.played = h.played, nil
	return played
}

// eachHandover calls do, under its lock, for that of every open session on the app.
func (p *place) eachHandover(do func(*handover)) {
	for a := range p.apps.Range {
		h := &a.(*app).handover
		h.mu.Lock()
		do(h)
		h.mu.Unlock()
	}
}

// interruptAgents is for a person who takes over.
func (p *place) interruptAgents() {
	p.eachHandover(func(h *handover) {
		if h.interrupt != nil {
			h.interrupt(errTakenOver)
		}
	})
}

// countForAgents has the next result of each session tell of something that a person did.
func (p *place) countForAgents(kind string) {
	p.eachHandover(func(h *handover) {
		if h.played == nil {
			h.played = map[string]int{}
		}
		h.played[kind]++
	})
}
