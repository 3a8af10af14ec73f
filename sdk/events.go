package sdk

import (
	"image"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Emitter sends one session's events to the host. It may be copied and used
// from any goroutine, and keeps none of its arguments. The zero value sends nothing.
type Emitter struct {
	id   string
	host hostLink
	mode *emitterMode
}

type emitterMode struct {
	watched   atomic.Bool
	restoring atomic.Bool
}

// Pointer is a position in the full picture, and the buttons held there:
// 1 left, 2 right, 4 middle.
type Pointer struct {
	X, Y    float64
	Buttons uint32
}

// Watched reports whether anyone is watching. It is cheap enough for every frame.
func (e Emitter) Watched() bool {
	return e.mode != nil && e.mode.watched.Load()
}

// Record adds entries to the timeline that the host keeps for
// [SessionConfig.Restore]. They arrive all or none, and before the result of
// the call that recorded them.
func (e Emitter) Record(entries ...[]byte) {
	e.record(&pluginpb.Timeline{Entries: entries})
}

// Rewrite is [Emitter.Record] in place of every earlier entry.
func (e Emitter) Rewrite(entries ...[]byte) {
	e.record(&pluginpb.Timeline{Entries: entries, Replace: true})
}

func (e Emitter) record(timeline *pluginpb.Timeline) {
	if e.mode != nil && !e.mode.restoring.Load() {
		e.send(&pluginpb.Event{Kind: &pluginpb.Event_Timeline{Timeline: timeline}})
	}
}

// ShowStatus gives the session's frame and state, and any error as text.
func (e Emitter) ShowStatus(frame int, state, failure string) {
	status := &pluginpb.Status{Frame: int64(frame), State: state, Error: validText(failure)}
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_Status{Status: status}})
}

// ShowFrame encodes and sends a picture, if anyone is watching.
func (e Emitter) ShowFrame(frame int, picture image.Image) {
	if !e.Watched() {
		return
	}
	encoded, err := tool.EncodePNG(picture)
	if err != nil {
		slog.Error("encoding a frame", "session", e.id, "error", err)
		return
	}
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_Frame{Frame: &pluginpb.Frame{Frame: int64(frame), Png: encoded}}})
}

// ShowInput gives the buttons and keys held now, if anyone is watching.
// pointer may be nil.
func (e Emitter) ShowInput(held []string, pointer *Pointer) {
	if !e.Watched() {
		return
	}
	input := &pluginpb.Input{Held: validTexts(held)}
	if pointer != nil {
		input.Pointer = &pluginpb.Pointer{X: pointer.X, Y: pointer.Y, Buttons: pointer.Buttons}
	}
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_Input{Input: input}})
}

// ShowLog gives lines of the game's log.
func (e Emitter) ShowLog(lines ...string) {
	if len(lines) > 0 {
		e.send(&pluginpb.Event{Kind: &pluginpb.Event_Log{Log: &pluginpb.Log{Lines: validTexts(lines)}}})
	}
}

// ShowFigures gives measurements, such as "frame_ms".
func (e Emitter) ShowFigures(values map[string]float64) {
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_Figures{Figures: &pluginpb.Figures{Values: values}}})
}

func (e Emitter) send(event *pluginpb.Event) {
	if e.host != nil {
		event.SessionId = e.id
		e.host.send(event)
	}
}

// validText mends a game's text: protobuf refuses a string that is not UTF-8.
func validText(text string) string {
	return strings.ToValidUTF8(text, "\uFFFD")
}

func validTexts(texts []string) []string {
	valid := make([]string, len(texts))
	for i, text := range texts {
		valid[i] = validText(text)
	}
	return valid
}
