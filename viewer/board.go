package viewer

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// board is all that a tab can be shown. Its size does not depend on the tabs.
type board struct {
	token string

	// mu guards the rest, the tiles, and each tab's notices.
	mu    sync.Mutex
	tiles []*tile // oldest first
	calls history[call]
	// failures are the calls that failed, which outlast the others.
	failures history[call]
	log      history[logLine]
	tabs     map[*tab]bool
}

// tile is an open session.
type tile struct {
	id, backend string
	open        *pluginpb.Event
	// latest has the last event of each kind that replaces the one before.
	latest map[reflect.Type]*pluginpb.Event
	hold   *hold // nil unless a tab has asked to take over
}

func newBoard(token string) *board {
	return &board{
		token: token, tabs: map[*tab]bool{},
		calls: history[call]{most: mostCallReports}, failures: history[call]{most: mostFailures}, log: history[logLine]{most: mostLogLines},
	}
}

// change runs work under the lock, and tells the tabs that there may be news.
func (b *board) change(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	work()
	for t := range b.tabs {
		select {
		case t.news <- struct{}{}:
		default:
		}
	}
}

// find returns a tile, or nil. The caller holds mu.
func (b *board) find(id string) *tile {
	for _, t := range b.tiles {
		if t.id == id {
			return t
		}
	}
	return nil
}

func (b *board) takeEvent(backend string, event *pluginpb.Event) {
	b.change(func() {
		if event.GetOpen() != nil {
			b.tiles = append(b.tiles, &tile{id: event.SessionId, backend: backend, open: event, latest: map[reflect.Type]*pluginpb.Event{}})
		} else if t := b.find(event.SessionId); t != nil {
			b.update(t, event)
		}
	})
}

func (b *board) update(t *tile, event *pluginpb.Event) {
	switch kind := event.Kind.(type) {
	case *pluginpb.Event_Log:
		b.addLog(t, kind.Log.Lines...)
	case *pluginpb.Event_Closed:
		if reason := kind.Closed.Reason; reason != "" {
			b.addLog(t, "The session has ended: "+reason)
		}
		b.tiles = slices.DeleteFunc(b.tiles, func(other *tile) bool { return other == t })
	case *pluginpb.Event_TakenOver:
		if t.hold != nil {
			t.hold.confirm(kind.TakenOver.Active)
		}
	case *pluginpb.Event_Sound:
		if t.hold != nil && len(t.hold.tab.sounds) < mostSounds {
			t.hold.tab.sounds = append(t.hold.tab.sounds, event)
		}
	case *pluginpb.Event_FrameTimes:
		ms := slices.Concat(t.latest[reflect.TypeOf(kind)].GetFrameTimes().GetMs(), kind.FrameTimes.Ms)
		recent := &pluginpb.FrameTimes{Ms: ms[max(len(ms)-mostFrameTimes, 0):]}
		t.latest[reflect.TypeOf(kind)] = &pluginpb.Event{SessionId: t.id, Kind: &pluginpb.Event_FrameTimes{FrameTimes: recent}}
	default:
		t.latest[reflect.TypeOf(kind)] = event
	}
}

func (b *board) addLog(t *tile, lines ...string) {
	now := time.Now().UnixMilli()
	for _, line := range lines {
		b.log.add(logLine{Session: t.id, Time: now, Text: excerpt(line, b.token)})
	}
}

func (b *board) takeCall(report tool.Report) {
	b.change(func() {
		c := newCall(report, b.token)
		if b.calls.add(c); c.Outcome == "error" {
			b.failures.add(c)
		}
	})
}
