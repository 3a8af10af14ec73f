package host

import (
	"cmp"
	"errors"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

type callSubscriber struct {
	receive func(tool.Report)
}

// SubscribeCalls passes receive each call of a tool, as it begins and as it
// answers. receive is bound as that of [Host.Subscribe] is.
func (h *Host) SubscribeCalls(receive func(tool.Report)) (unsubscribe func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := &callSubscriber{receive}
	h.callSubscribers[key] = true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.callSubscribers, key)
	}
}

// logCall reports that a call begins. finish takes its result, or nil after a panic.
func (h *Host) logCall(in *invocation) (finish func(*tool.Result)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.callSubscribers) == 0 {
		return func(*tool.Result) {}
	}
	h.lastCall++
	report := tool.Report{Number: h.lastCall, Name: in.label, Session: in.sessionID, Arguments: string(in.arguments), Began: time.Now()}
	h.broadcastCall(report)
	return func(result *tool.Result) {
		report.Took, report.Result = time.Since(report.Began), cmp.Or(result, tool.Refusal(errors.New("internal error")))
		if report.Session == "" {
			report.Session = namedSession([]byte(report.Result.Text))
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.broadcastCall(report)
	}
}

// broadcastCall gives a report to the subscribers. The caller holds mu.
func (h *Host) broadcastCall(report tool.Report) {
	for subscriber := range h.callSubscribers {
		subscriber.receive(report)
	}
}
