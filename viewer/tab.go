package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gorilla/websocket"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	mostCommandBytes = 64 << 10
	mostNotices      = 8
	// mostSounds is how many frames of sound may wait. A tab that is further behind hears a gap.
	mostSounds = 8
	// newsInterval and historyInterval gather what comes in a rush into one message.
	newsInterval    = 4 * time.Millisecond
	historyInterval = 200 * time.Millisecond
)

// tab is one connection of the page. One goroutine reads its commands, and another writes.
type tab struct {
	*Viewer
	socket     *websocket.Conn
	hasControl bool
	news       chan struct{}

	// The reader's.
	hold *hold
	// The writer's.
	seen       seen
	historyDue time.Time
	// Guarded by board.mu. watching has the function that stops each watch; only the reader replaces it.
	watching map[string]func()
	notices  []update
	answers  []update
	sounds   []*pluginpb.Event
	// acts counts the answers, and the actions that have yet to give one.
	acts int
}

// command is a message from the page.
type command struct {
	Type      string          `json:"type"`
	ID        int             `json:"id"`
	Session   string          `json:"session"`
	Sessions  []string        `json:"sessions"`
	Backend   string          `json:"backend"`
	Action    string          `json:"action"`
	Arguments json.RawMessage `json:"arguments"`
}

func newTab(v *Viewer, socket *websocket.Conn, hasControl bool) *tab {
	return &tab{
		Viewer: v, socket: socket, hasControl: hasControl, news: make(chan struct{}, 1), seen: seen{tiles: map[*tile]*seenTile{}},
	}
}

func (t *tab) serve() {
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = t.socket.Close() })
	t.board.change(func() { t.board.tabs[t] = true })
	defer t.board.change(func() { delete(t.board.tabs, t) })
	defer t.watch(nil)
	defer t.handBack()

	// Why a tab has gone makes no difference.
	go func() {
		defer cancel()
		_ = t.write(ctx)
	}()
	_ = t.read(ctx)
}

func (t *tab) read(ctx context.Context) error {
	heard := func(string) error { return t.socket.SetReadDeadline(time.Now().Add(t.config.silence)) }
	t.socket.SetPongHandler(heard)
	t.socket.SetReadLimit(mostCommandBytes)
	for {
		var c command
		if err := errors.Join(heard(""), t.socket.ReadJSON(&c)); err != nil {
			return err
		}
		if err := t.obey(ctx, c); err != nil {
			t.tell(update{Type: "notice", ID: c.ID, Text: err.Error()})
		}
	}
}

func (t *tab) obey(ctx context.Context, c command) error {
	switch {
	case c.Type == "watch":
		t.watch(c.Sessions)
	case c.Type == "act" && c.Action == pluginpb.ActionTimeline: // part of watching
		return t.act(ctx, c)
	case c.Type == "stored":
		return t.answer(c, t.listStored)
	case !t.hasControl:
		return errors.New("control needs the viewer's link, which playhead_status gives")
	case c.Type == "take_over":
		return t.takeOver(c.Session)
	case c.Type == "input":
		return t.passInput(c.Arguments)
	case c.Type == "hand_back":
		t.handBack()
	case c.Type == "act":
		return t.act(ctx, c)
	case c.Type == "resume":
		return t.answer(c, func() *tool.Result { return t.resume(ctx, c.Session) })
	case c.Type == "demo":
		return t.answer(c, func() *tool.Result { return t.openDemo(ctx, c.Backend) })
	default:
		return fmt.Errorf("there is no command %q", c.Type)
	}
	return nil
}

// watch has these sessions, and no others, send pictures for this tab.
func (t *tab) watch(ids []string) {
	t.board.mu.Lock()
	ids = slices.DeleteFunc(ids, func(id string) bool { return t.board.find(id) == nil })
	t.board.mu.Unlock()

	unwanted, wanted := maps.Clone(t.watching), map[string]func(){}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if wanted[id] = unwanted[id]; wanted[id] == nil {
			wanted[id] = t.host.Watch(id)
		}
		delete(unwanted, id)
	}
	t.board.change(func() { t.watching = wanted })
	for _, stop := range unwanted {
		stop()
	}
}

// notify tells the person why something did not happen.
func (t *tab) notify(text string) { t.tell(update{Type: "notice", Text: text}) }

func (t *tab) tell(notice update) {
	t.board.change(func() {
		if len(t.notices) < mostNotices || notice.ID != 0 { // the page waits for one that answers a request
			t.notices = append(t.notices, notice)
		}
	})
}

func (t *tab) write(ctx context.Context) error {
	pings := time.NewTicker(t.config.silence / 4)
	defer pings.Stop()
	err := t.sendUpdates([]update{{Type: "hello", Control: t.hasControl, Backends: t.host.Offering(pluginpb.ActionOpen)}})
	var later <-chan time.Time
	for err == nil {
		select {
		case <-t.news:
			later, err = t.sendNews()
			time.Sleep(newsInterval)
		case <-later:
			later, err = t.sendNews()
		case <-pings.C:
			err = t.send(websocket.PingMessage, nil)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// sendNews sends what the tab lacks. If it holds some back, later fires when that is due.
func (t *tab) sendNews() (later <-chan time.Time, err error) {
	t.board.mu.Lock()
	updates, frames := t.tileNews()
	updates = slices.Concat(updates, t.notices, t.answers)
	frames = append(t.sounds, frames...)
	t.sounds, t.notices, t.answers, t.acts = nil, nil, nil, t.acts-len(t.answers)
	switch wait := time.Until(t.historyDue); {
	case !t.lacksHistory():
	case wait > 0:
		later = time.After(wait)
	default:
		updates, t.historyDue = append(updates, t.historyNews()...), time.Now().Add(historyInterval)
	}
	t.board.mu.Unlock()

	if len(updates) > 0 {
		err = t.sendUpdates(updates)
	}
	for i := 0; i < len(frames) && err == nil; i++ {
		err = t.send(websocket.BinaryMessage, binaryMessage(frames[i]))
	}
	return later, err
}

func (t *tab) sendUpdates(updates []update) error {
	text, err := json.Marshal(updates)
	if err != nil {
		return err
	}
	// An agent knows the link, so it can reach any text: a file's name, an error.
	return t.send(websocket.TextMessage, bytes.ReplaceAll(text, []byte(t.config.Token), []byte(hiddenToken)))
}

func (t *tab) send(kind int, message []byte) error {
	return errors.Join(t.socket.SetWriteDeadline(time.Now().Add(t.config.silence)), t.socket.WriteMessage(kind, message))
}
