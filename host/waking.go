package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

const (
	// exitingTime is how long a session may still be held by a host that is on its way out, as when a
	// client restarts its server.
	exitingTime = 2 * time.Second
	// handOverTime is how long the shell's host may take to give one up.
	handOverTime = 10 * time.Second
)

// errRemoved is for a session that was shut down as it slept.
var errRemoved = errors.New("it was removed")

// prepareSession settles which session a call from the shell is for, and wakes one that is named and
// sleeps. Its error is for [Host.answerAsleep].
func (h *Host) prepareSession(ctx context.Context, in *invocation) error {
	if h.store == nil {
		return nil
	}
	if root, ok := strings.CutPrefix(in.client, shellPrefix); ok && in.sessionID == "" {
		in.sessionID = h.newestOfShell(in, root)
	}
	if in.sessionID == "" || h.isAwake(in.sessionID) {
		return nil
	}
	err := h.wake(ctx, in)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // it may be about to be opened, and is otherwise refused like any unknown id
	}
	return err
}

func (h *Host) isAwake(id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.sessions[id]
	return s != nil && !s.canWake
}

func (h *Host) newestOfShell(in *invocation, root string) string {
	h.mu.Lock()
	unstored := h.newestSession(in.client, func(s *session) bool { return s.storeFault != nil && s.end == "" && in.reaches(s.backend) })
	h.mu.Unlock()
	for _, id := range h.store.OpenedByShell(root) {
		if unstored != nil && unstored.number > store.Number(id) {
			break
		}
		if about, err := h.store.About(id); err == nil && h.backendNamed(about.Backend) != nil && in.reaches(h.backendNamed(about.Backend)) {
			return id
		}
	}
	return ""
}

// Resume wakes a stored session for a person, unless it is open here already.
func (h *Host) Resume(ctx context.Context, id string) error {
	if h.isAwake(id) {
		return nil
	}
	err := fs.ErrNotExist
	if h.store != nil {
		err = h.wake(ctx, &invocation{sessionID: id})
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no stored session %.40q; playhead call sessions lists them", id)
	}
	return err
}

// wake takes a session from the store, for the invocation's client. Its plugin then restores it.
func (h *Host) wake(ctx context.Context, in *invocation) error {
	about, err := h.store.About(in.sessionID)
	if err != nil {
		return err
	}
	b, isShutdown := h.backendNamed(about.Backend), in.name == verbs.Shutdown.Name
	if b == nil && !isShutdown {
		return fmt.Errorf("session %s is stored, but its backend %s is not running; playhead doctor tells why", in.sessionID, about.Backend)
	}
	for began, hasAsked := time.Now(), false; ; {
		if isShutdown {
			err = cmp.Or(h.store.Remove(in.sessionID), errRemoved)
		} else {
			err = h.adopt(in, b)
		}
		held, isHeld := errors.AsType[*store.HeldError](err)
		if isHeld && held.PID == os.Getpid() && h.isAwake(in.sessionID) { // another call has just woken it
			return nil
		}
		patience := exitingTime
		switch {
		case !isHeld:
			return err
		case held.IsShell && !hasAsked:
			hasAsked = true
			go askToRelease(ctx, held)
			fallthrough
		case held.IsShell:
			patience = handOverTime
		case isShell(in.client) && isListening(held.Socket):
			return err // the call goes there
		}
		if time.Since(began) > patience || ctx.Err() != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (h *Host) adopt(in *invocation, b *backend) error {
	h.makeRoom()
	stored, opened, err := h.store.Resume(in.sessionID, h.holder())
	if err != nil {
		return err
	}
	open := &pluginpb.Open{}
	err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(opened.Open, open)
	open.Client = in.client
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil {
		err = h.checkRoom(open)
	}
	if err != nil {
		go stored.Close()
		return fmt.Errorf("session %s cannot be resumed: %w", in.sessionID, err)
	}
	s := h.addSession(b, store.Number(stored.ID), open)
	s.stored, s.entries, s.damage, s.isResumed = stored, opened.Entries, opened.Damage, true
	h.broadcast(b, &pluginpb.Event{SessionId: s.id, Kind: &pluginpb.Event_Open{Open: open}})
	b.askToRestore()
	return nil
}

// answerAsleep answers a call whose session could not be woken here, or had no need to be.
func (h *Host) answerAsleep(ctx context.Context, in *invocation, cause error) *tool.Result {
	if held, ok := errors.AsType[*store.HeldError](cause); ok && isShell(in.client) && held.Socket != "" && !held.IsShell {
		return forward(ctx, held, in)
	}
	if !errors.Is(cause, errRemoved) {
		return tool.Refusal(cause)
	}
	list := &invocation{backend: in.backend, verb: in.verb, name: verbs.Sessions.Name, label: in.label, client: in.client, root: in.root, began: time.Now()}
	result := h.invoke(ctx, list)
	h.addStoreNews(list, "", result)
	return result
}

// sleep closes a session here, and leaves it in the store.
func (h *Host) sleep(ctx context.Context, id string) error {
	h.mu.Lock()
	s := h.sessions[id]
	h.mu.Unlock()
	if !h.IsStored(id) {
		return fmt.Errorf("session %s is not all in the store", id)
	}
	if result := h.Act(ctx, s.backend.Name, id, pluginpb.ActionSleep, nil); result.IsError {
		return errors.New(result.Text)
	}
	return nil
}

// makeRoom puts the shell's least used session to sleep, if it has as many open as there may be.
func (h *Host) makeRoom() {
	if h.config.Shell == nil {
		return
	}
	h.mu.Lock()
	var stalest *session
	count := 0
	for _, s := range h.sessions {
		if s.end == "" {
			if count++; s.stored != nil && h.watchers[s.id] == 0 && (stalest == nil || s.used.Before(stalest.used)) {
				stalest = s
			}
		}
	}
	h.mu.Unlock()
	if stalest != nil && count >= mostShellSessions {
		_ = h.sleep(h.ctx, stalest.id) // if it stays, there is still room for a while
	}
}
