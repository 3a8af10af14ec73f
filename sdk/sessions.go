package sdk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// SessionConfig is what [Sessions] needs to know of a backend. The functions
// are optional and, TakeOver apart, run on the session's owner goroutine.
type SessionConfig[T any] struct {
	// Opener is the tool that opens a session, "pico8_boot", for refusals to name.
	Opener string
	// Restore rebuilds the state after a restart from the entries that were
	// recorded. The host still has them, so whatever it records is ignored.
	// s.State is not yet set.
	Restore func(ctx context.Context, s *Session[T], entries [][]byte) (T, error)
	// Watch runs when someone starts to watch: the time to show the frame.
	Watch func(s *Session[T])
	// Keep saves an [Abandoned] session before it is closed, and returns the
	// file, for its client to be told if it comes back.
	Keep func(ctx context.Context, s *Session[T]) (path string, err error)
	// Close releases what the state holds. Nothing runs on the session after it.
	Close func(s *Session[T], why CloseReason)
	// TakeOver lets a person play. It gets each change of what they hold, in
	// order, and returns when ctx ends or the game cannot go on. It runs on a
	// goroutine of its own. Meanwhile [Sessions.Find] refuses the session to
	// every tool that is not read-only.
	TakeOver func(ctx context.Context, s *Session[T], controls <-chan Controls) error
}

// Sessions is a backend's open sessions, each with a state of type T.
// It is safe for concurrent use.
type Sessions[T any] struct {
	config SessionConfig[T]
	host   hostLink

	mu   sync.Mutex
	open map[string]*Session[T]
}

// NewSessions returns an empty registry. Put it in [Backend.Sessions].
func NewSessions[T any](config SessionConfig[T]) *Sessions[T] {
	return &Sessions[T]{config: config, host: &noHost{}, open: map[string]*Session[T]{}}
}

// Open makes state a session of the calling client. The host allots its id,
// and refuses when too many are open; the caller then still owns state.
func (r *Sessions[T]) Open(call *tool.Call, info SessionInfo, state T) (*Session[T], error) {
	// The lock keeps a Watch that follows the grant from missing the session.
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.config.TakeOver != nil {
		info.Actions = append(slices.Clip(info.Actions), pluginpb.ActionTakeOver, pluginpb.ActionInput)
	}
	id, err := r.host.open(&pluginpb.Open{
		Client: call.Client, Title: validText(info.Title), Buttons: info.Buttons, Actions: info.Actions,
		Keyboard: info.Keyboard, Pointer: info.Pointer, Typing: info.Typing, MapsKeys: info.MapsKeys, Sound: info.Sound, Live: info.Live,
	})
	if err != nil {
		return nil, err
	}
	r.open[id] = r.start(id, call.Client, info, state)
	return r.open[id], nil
}

// Find returns the session with that id, whoever opened it. Without an id it
// returns the caller's newest, and never another client's. It refuses a call
// that [Session.Admit] would.
func (r *Sessions[T]) Find(call *tool.Call, id string) (*Session[T], error) {
	s, err := r.find(call, id)
	if err == nil {
		err = s.Admit(call)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (r *Sessions[T]) find(call *tool.Call, id string) (*Session[T], error) {
	if id = cmp.Or(id, call.Session); id != "" {
		if s := r.lookup(id); s != nil {
			return s, nil
		}
		return nil, fmt.Errorf("there is no open session %q; %s", id, r.advice(call))
	}
	if call.Client == "" {
		return nil, tool.BadArguments("session_id is required, as this client has no MCP session to be known by: give the one from %s", r.opener())
	}
	own := r.List(call)
	if len(own) == 0 {
		return nil, fmt.Errorf("there is no session yet; %s", r.advice(call))
	}
	return own[len(own)-1], nil
}

// Do is [Sessions.Find] and then [Session.Do]: the body of most handlers.
func (r *Sessions[T]) Do(ctx context.Context, call *tool.Call, id string, work func(*Session[T]) (*tool.Result, error)) (*tool.Result, error) {
	s, err := r.Find(call, id)
	if err != nil {
		return nil, err
	}
	var result *tool.Result
	err = s.Do(ctx, func() (err error) {
		result, err = work(s)
		return err
	})
	return result, err
}

// List returns the caller's sessions, oldest first. A client without an
// identity has none, as its own cannot be told from another's.
func (r *Sessions[T]) List(call *tool.Call) []*Session[T] {
	own := slices.DeleteFunc(r.all(), func(s *Session[T]) bool { return call.Client == "" || s.Client != call.Client })
	// Ids count up, so a shorter one is older.
	slices.SortFunc(own, func(a, b *Session[T]) int {
		return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	})
	return own
}

// CloseAll closes every session as [Exiting], and waits for them until ctx ends.
func (r *Sessions[T]) CloseAll(ctx context.Context) {
	var closing sync.WaitGroup
	for _, s := range r.all() {
		closing.Go(func() { _ = s.close(ctx, Exiting) }) // closed already, or out of time
	}
	closing.Wait()
}

func (r *Sessions[T]) all() []*Session[T] {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.open))
}

func (r *Sessions[T]) lookup(id string) *Session[T] {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open[id]
}

func (r *Sessions[T]) remove(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, id)
}

func (r *Sessions[T]) opener() string {
	return cmp.Or(r.config.Opener, "the tool that opens a session")
}

func (r *Sessions[T]) advice(call *tool.Call) string {
	var ids []string
	for _, s := range r.List(call) {
		ids = append(ids, s.ID)
	}
	if len(ids) == 0 {
		return "start one with " + r.opener()
	}
	return "yours are " + strings.Join(ids, ", ")
}

func (r *Sessions[T]) attach(host hostLink) { r.host = host }

func (r *Sessions[T]) restores() bool { return r.config.Restore != nil }

func (r *Sessions[T]) restore(ctx context.Context, request *pluginpb.RestoreRequest) error {
	open := request.GetOpen()
	info := SessionInfo{
		Title: open.GetTitle(), Buttons: open.GetButtons(), Actions: open.GetActions(),
		Keyboard: open.GetKeyboard(), Pointer: open.GetPointer(), Typing: open.GetTyping(),
		MapsKeys: open.GetMapsKeys(), Sound: open.GetSound(), Live: open.GetLive(),
	}
	var empty T
	s := r.start(request.SessionId, open.GetClient(), info, empty)
	err := s.Do(ctx, func() (err error) {
		s.mode.restoring.Store(true)
		defer s.mode.restoring.Store(false)
		s.State, err = r.config.Restore(ctx, s, request.Entries)
		return err
	})
	if err != nil {
		close(s.closed)
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[s.ID] = s
	return nil
}

func (r *Sessions[T]) watch(request *pluginpb.Watch) {
	s := r.lookup(request.SessionId)
	if s == nil {
		return
	}
	s.mode.chunk.Store(cmp.Or(request.Chunk, pluginpb.DefaultChunk))
	if s.mode.watched.Swap(request.Watching) || !request.Watching || r.config.Watch == nil {
		return
	}
	go func() {
		_ = s.Do(context.Background(), func() error { // it may close first
			r.config.Watch(s)
			return nil
		})
	}()
}

// actions are those that the registry serves itself.
func (r *Sessions[T]) actions() []*tool.Tool {
	actions := []*tool.Tool{r.closer(pluginpb.ActionAbandon, Abandoned), r.closer(pluginpb.ActionSleep, Sleeping)}
	if r.config.TakeOver != nil {
		actions = append(actions,
			tool.New(tool.Spec{Name: pluginpb.ActionTakeOver}, r.takeOver), tool.New(tool.Spec{Name: pluginpb.ActionInput}, r.input))
	}
	return actions
}

func (r *Sessions[T]) closer(action string, why CloseReason) *tool.Tool {
	return tool.New(tool.Spec{Name: action}, func(ctx context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
		s, err := r.Find(call, "")
		if err != nil {
			return nil, err
		}
		if why == Sleeping && s.TakenOver() {
			return nil, fmt.Errorf("a person is playing session %s", s.ID)
		}
		return nil, s.close(ctx, why)
	})
}
