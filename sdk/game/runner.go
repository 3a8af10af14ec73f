package game

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
)

// Runner is one run of a game, from its boot on. It is used by one goroutine at a time, and several
// run at once.
//
// An error from it, or from one of its [Abilities], means that the engine broke: the runner is closed,
// and another replays the timeline. The exception is a [*Refusal]. A fault in the game's own code is no
// error, but the state [Failed].
type Runner interface {
	// Run first finishes a frame that is paused. It stops early after a frame for which one of the
	// batch's Until holds, or whose state is not [Ready]. When ctx ends it stops at the end of the frame,
	// with no error; if that takes over two seconds, it has broken.
	Run(context.Context, Batch) (Ran, error)
	// Picture returns what is on screen, which stays good until the next call of any method.
	Picture(context.Context) (image.Image, error)
	// Abilities is asked once, after the boot.
	Abilities() Abilities
	Close()
}

// Batch is frames to run, and what to find out on the way. It may have no frames.
type Batch struct {
	Spans []Span
	// IsFirst means that these frames have never been played. Only then may a game reach outside
	// itself, as with a request, and it keeps the answer by [Files.Remember] for the next time.
	IsFirst bool
	// Until are conditions, judged after each frame by the language's own truth. One that fails stops
	// the batch too, unless IsLenient.
	Until     []string
	IsLenient bool
	// Watch are evaluated one level deep after the last frame or, with WatchesEachFrame, after every one.
	Watch            []string
	WatchesEachFrame bool
	// DigestAt are the frames, in order and counting from 1, that must have a [Digest]. With Digests, so
	// must the last that runs, and as many others as cost little. More are always welcome.
	DigestAt []int
	Digests  bool
	Probe    Probe
	// IsHeard asks a runner that has [Audio] for [Ran.Sound]. Any other ignores it.
	IsHeard bool
	// Progress, unless it is nil, may be told now and then how many frames have run.
	Progress func(frames int)
}

// Frames returns how many frames the batch asks for.
func (b *Batch) Frames() (total int) {
	for _, s := range b.Spans {
		total += s.Frames
	}
	return total
}

// IsStoppedBy reports whether the values of its Until, after a frame, stop the batch.
func (b *Batch) IsStoppedBy(until []Value) bool {
	return slices.ContainsFunc(until, func(v Value) bool { return v.IsTrue || v.Err != nil && !b.IsLenient })
}

// Span is frames that each get the same input.
type Span struct {
	Input
	Frames int `json:"frames"`
	// Pilot, in place of the input, is an expression whose value before each frame is that frame's
	// input, as [ParseInput] reads it. A batch with a pilot has no other span.
	Pilot string `json:"pilot,omitempty"`
}

// Ran is what came of a batch, a boot or an edit. The frames in it count from 1, and 0 is the boot, the
// edit, or the rest of a frame that was paused.
type Ran struct {
	// Frames counts those that began, so one that paused or failed too.
	Frames int
	Status Status
	// Until has the values of the batch's after the last frame. It is nil if that did not reach its end.
	Until []Value
	// Samples have the values of Watch. One whose values are those of the one before may be left out.
	Samples []Sampled
	Digests []Digest
	// Inputs has what the pilot gave for each frame.
	Inputs []Input
	// Values are what an edit returned.
	Values []json.RawMessage
	// Sound is that of these frames, for a batch that is heard. It joins on to that of a batch just before. A
	// frame has about its own length of it, or more if the game's own hardware would have taken longer.
	Sound Sound
	// RepeatedErrors counts the errors that stopped nothing, as the same had been reported before.
	RepeatedErrors int
	Findings
}

// IsReached reports whether one of the batch's Until held.
func (r *Ran) IsReached() bool {
	for _, v := range r.Until {
		if v.IsTrue {
			return true
		}
	}
	return false
}

// Sampled is the values of some expressions after a frame.
type Sampled struct {
	Frame  int
	Values []Value
}

// Digest is a checksum of a game's state after a frame. Every replay is held against the first run's, so
// it should cover all that it cheaply can, and nothing that may differ between two runs that are alike.
// It must not depend on which other frames have one, on probes, or on who has looked at the game.
type Digest struct {
	Frame int
	Sum   uint32
}

// Value is what an expression came to.
type Value struct {
	JSON json.RawMessage
	// IsTrue says whether it holds as a condition.
	IsTrue bool
	// Err is why it has no value. It may be [Malformed].
	Err error
}

// Refusal is the error for a request that is itself at fault, such as a breakpoint on no line, code that
// fails, or a mouse on a thing that is not there. The runner is sound, and a [Ran] beside it is right.
type Refusal struct{ Err error }

// Refuse makes a [*Refusal] as [fmt.Errorf] makes an error.
func Refuse(format string, args ...any) error { return &Refusal{fmt.Errorf(format, args...)} }

// IsRefusal reports whether an error is the fault of the request, so that the runner is sound.
func IsRefusal(err error) bool {
	_, ok := errors.AsType[*Refusal](err)
	return ok
}

func (r *Refusal) Error() string { return r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

// Malformed is an error that can tell a fault in the text of some code from one in the game's state.
// Such code is refused at once, and is known to have changed nothing.
type Malformed interface {
	error
	IsMalformed() bool
}
