package sdk

import (
	"context"
	"encoding/binary"
	"image"
	"strings"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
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
	chunk     atomic.Uint32 // set before watched
	restoring atomic.Bool
	// controls is where a person's input goes, while they have taken over.
	controls atomic.Pointer[takeOver]
	// onTakeOver is called as they do, or pause.
	onTakeOver atomic.Pointer[context.CancelCauseFunc]
	reel       reel
}

// Pointer is a position in the full picture, and the buttons held there:
// 1 left, 2 right, 4 middle.
type Pointer struct {
	X       float64 `json:"x" min:"-32768" max:"32767"`
	Y       float64 `json:"y" min:"-32768" max:"32767"`
	Buttons uint32  `json:"buttons" max:"7"`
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

// ShowFrame shows a picture, if anyone is watching. It only copies the pixels:
// they are encoded and sent later, after the pictures before them and no faster
// than a display can show them. The last picture always arrives.
func (e Emitter) ShowFrame(frame int, picture image.Image) {
	if e.Watched() {
		e.mode.reel.addPicture(e, frame, picture)
	}
}

// WantsFrameAfter reports whether a long step should show a picture, now that
// it has run this many frames. It is cheap enough for every frame.
func (e Emitter) WantsFrameAfter(frames int) bool {
	return e.Watched() && frames%int(e.mode.chunk.Load()) == 0 && !e.mode.reel.full.Load()
}

// Chunk returns how many frames a long step runs between two pictures, or 0 if no one is watching.
func (e Emitter) Chunk() int {
	if !e.Watched() {
		return 0
	}
	return int(e.mode.chunk.Load())
}

// ShowPNG sends a picture that is encoded already, if anyone is watching.
func (e Emitter) ShowPNG(frame int, file []byte) {
	if e.Watched() {
		e.send(&pluginpb.Event{Kind: &pluginpb.Event_Frame{Frame: &pluginpb.Frame{Frame: int64(frame), Png: file}}})
	}
}

// ShowInput gives the buttons and keys held now, if anyone is watching.
// It keeps its place among the pictures. pointer may be nil.
func (e Emitter) ShowInput(held []string, pointer *Pointer) {
	if !e.Watched() {
		return
	}
	input := &pluginpb.Input{Held: validTexts(held)}
	if pointer != nil {
		input.Pointer = &pluginpb.Pointer{X: pointer.X, Y: pointer.Y, Buttons: pointer.Buttons}
	}
	e.mode.reel.addInput(e, input)
}

// ShowLog gives lines of the game's log.
func (e Emitter) ShowLog(lines ...string) {
	if len(lines) > 0 {
		e.send(&pluginpb.Event{Kind: &pluginpb.Event_Log{Log: &pluginpb.Log{Lines: validTexts(lines)}}})
	}
}

// ShowFigures gives measurements, such as "fps", in place of the earlier ones.
func (e Emitter) ShowFigures(values map[string]float64) {
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_Figures{Figures: &pluginpb.Figures{Values: values}}})
}

// ShowFrameTimes gives how long each frame took since the last call, oldest first, for a plot.
func (e Emitter) ShowFrameTimes(ms []float64) {
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_FrameTimes{FrameTimes: &pluginpb.FrameTimes{Ms: ms}}})
}

// ShowGate says whether a live app is ignoring its own keyboard and mouse, and
// for how much longer: 0 for no deadline. A session that lists
// [ActionReleaseInput] gets a button beside it.
func (e Emitter) ShowGate(blocked bool, secondsLeft float64) {
	e.send(&pluginpb.Event{Kind: &pluginpb.Event_Gate{Gate: &pluginpb.Gate{Blocked: blocked, SecondsLeft: secondsLeft}}})
}

// PlaySound gives one channel of what the game has just played, for [Controls.Listens].
func (e Emitter) PlaySound(rate int, samples []int16) {
	if len(samples) > 0 {
		pcm, _ := binary.Append(nil, binary.LittleEndian, samples) // they have a fixed size
		e.send(&pluginpb.Event{Kind: &pluginpb.Event_Sound{Sound: &pluginpb.Sound{Rate: uint32(rate), Pcm: pcm}}})
	}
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
