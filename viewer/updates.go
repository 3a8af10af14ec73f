package viewer

import (
	"encoding/json"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// update is one piece of news for a tab. page/protocol.js describes each type.
type update struct {
	Type     string     `json:"type"`
	Control  bool       `json:"control,omitempty"`
	Session  string     `json:"session,omitempty"`
	Backend  string     `json:"backend,omitempty"`
	Backends []string   `json:"backends,omitempty"`
	Event    *wireEvent `json:"event,omitempty"`
	Driver   string     `json:"driver,omitempty"`
	Text     string     `json:"text,omitempty"`
	Calls    []call     `json:"calls,omitempty"`
	Lines    []logLine  `json:"lines,omitempty"`
	Missed   int        `json:"missed,omitempty"`
	ID       int        `json:"id,omitempty"`
	Failed   bool       `json:"failed,omitempty"`
	Files    [][]byte   `json:"files,omitempty"`
}

// wireEvent is a plugin's event in protobuf's own JSON form.
type wireEvent struct{ *pluginpb.Event }

func (e wireEvent) MarshalJSON() ([]byte, error) {
	return protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(e.Event)
}

// binaryMessage is a line of JSON, and then a frame's PNG file or a sound's samples.
func binaryMessage(event *pluginpb.Event) []byte {
	about := map[string]any{"type": "frame", "session": event.SessionId, "frame": event.GetFrame().GetFrame()}
	if sound := event.GetSound(); sound != nil {
		about = map[string]any{"type": "sound", "session": event.SessionId, "rate": sound.Rate}
	}
	head, _ := json.Marshal(about) // plain data
	return slices.Concat(head, []byte{'\n'}, event.GetFrame().GetPng(), event.GetSound().GetPcm())
}

// seen is how much of the board a tab has been sent.
type seen struct {
	tiles      map[*tile]*seenTile
	calls, log int
}

type seenTile struct {
	latest map[reflect.Type]*pluginpb.Event
	driver string
}

// tileNews returns what the tab lacks of the sessions. The caller holds the board's lock.
func (t *tab) tileNews() (updates []update, frames []*pluginpb.Event) {
	for known := range t.seen.tiles {
		if !slices.Contains(t.board.tiles, known) {
			updates = append(updates, update{Type: "closed", Session: known.id})
			delete(t.seen.tiles, known)
		}
	}
	for _, tile := range t.board.tiles {
		has := t.seen.tiles[tile]
		if has == nil {
			has = &seenTile{latest: map[reflect.Type]*pluginpb.Event{}}
			t.seen.tiles[tile] = has
			updates = append(updates, update{Type: "open", Session: tile.id, Backend: tile.backend, Event: &wireEvent{tile.open}})
		}
		for kind, event := range tile.latest {
			isFrame := event.GetFrame() != nil
			if has.latest[kind] == event || isFrame && t.watching[tile.id] == nil {
				continue
			}
			if has.latest[kind] = event; isFrame {
				frames = append(frames, event)
			} else {
				updates = append(updates, update{Type: "event", Session: tile.id, Event: &wireEvent{event}})
			}
		}
		if driver := tile.hold.driverFor(t); driver != has.driver {
			has.driver = driver
			updates = append(updates, update{Type: "driver", Session: tile.id, Driver: driver})
		}
	}
	return updates, frames
}

// lacksHistory and historyNews are for the calls and the log. The caller holds the board's lock.
func (t *tab) lacksHistory() bool {
	return t.seen.calls < t.board.calls.count || t.seen.log < t.board.log.count
}

func (t *tab) historyNews() (updates []update) {
	if calls, missed := t.board.calls.since(t.seen.calls); len(calls) > 0 {
		if missed > 0 {
			failures, _ := t.board.failures.since(0)
			calls = append(failures, calls...) // the page has one row for each number
		}
		updates = append(updates, update{Type: "calls", Calls: calls})
	}
	if lines, missed := t.board.log.since(t.seen.log); len(lines) > 0 {
		updates = append(updates, update{Type: "log", Lines: lines, Missed: missed})
	}
	t.seen.calls, t.seen.log = t.board.calls.count, t.board.log.count
	return updates
}
