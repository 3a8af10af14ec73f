package explore

import (
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Move is the input of one frame.
type Move struct {
	// Buttons has a bit for each of [Controls.Buttons], for each player.
	Buttons [2]uint32
	// Points says that the pointer is at X and Y, with the buttons of Click.
	Points bool
	Click  uint8
	X, Y   int16
	// Key is a character to type, or 0.
	Key byte
}

// weight is how much there is to a move.
func (m Move) weight() int {
	weight := bits.OnesCount32(m.Buttons[0]) + bits.OnesCount32(m.Buttons[1]) + bits.OnesCount8(m.Click)
	if m.Points {
		weight++
	}
	return weight + int(min(m.Key, 1))
}

// Step is a move that is held for some frames.
type Step struct {
	Move
	Frames int
}

// Steps is a way from the start. No two steps in a row have the same move.
type Steps []Step

// Frames returns their length.
func (s Steps) Frames() (total int) {
	for _, step := range s {
		total += step.Frames
	}
	return total
}

// After returns what is left of the steps after some others, if they begin with those.
func (s Steps) After(start Steps) (rest Steps, ok bool) {
	frames := start.Frames()
	return s.From(frames), slices.Equal(s.To(frames), start)
}

// To returns a copy of the steps up to a frame, and From of those after it.
func (s Steps) To(frame int) Steps   { return s.between(0, frame) }
func (s Steps) From(frame int) Steps { return s.between(frame, s.Frames()) }

// Then appends steps, and merges those that continue the one before. It may change s.
func (s Steps) Then(more ...Step) Steps {
	for _, step := range more {
		if last := len(s) - 1; last >= 0 && s[last].Move == step.Move {
			s[last].Frames += step.Frames
		} else if step.Frames > 0 {
			s = append(s, step)
		}
	}
	return s
}

// between returns a copy of the steps from one frame up to another.
func (s Steps) between(from, to int) (part Steps) {
	for _, step := range s {
		if frames := min(step.Frames, to) - max(from, 0); frames > 0 {
			part = append(part, Step{step.Move, frames})
		}
		from, to = from-step.Frames, to-step.Frames
	}
	return part
}

// Controls are what a game can be played with.
type Controls struct {
	// Buttons are names. Those called left, right, up and down are seldom held against each other.
	Buttons      []string
	SecondPlayer bool
	Keyboard     bool
	// Pointer is where the pointer can be. It is empty if there is none.
	Pointer image.Rectangle
}

const typable = "abcdefghijklmnopqrstuvwxyz0123456789 "

// manner is a way of playing. No one manner suits a platformer, a menu and a counter.
type manner uint8

const (
	roaming  manner = iota // holds several buttons, and changes them now and then
	tapping                // presses one button at a time
	mashing                // goes back and forth between two moves
	holding                // keeps to one move, which may be to wait
	pointing               // moves the pointer and clicks
	typing
)

// style is a manner with its particulars.
type style struct {
	manner manner
	// pace is about how many frames a move lasts.
	pace int
	// player is whose buttons are pressed, and 2 for both.
	player int
	pair   [2]Move
}

// hand makes up moves.
type hand struct {
	*rand.Rand
	Controls
	// axes are the pairs of opposite buttons, and others the rest.
	axes   [][2]uint32
	others []uint32
	// isReplayed is as in [Config]. Such a game is in another process, where each change of input is a round trip.
	isReplayed bool
}

func newHand(controls Controls, random *rand.Rand) *hand {
	h := &hand{Rand: random, Controls: controls}
	var paired uint32
	// A game on a keyboard heeds the arrows, or w, a, s and d, or both. Pressed apart, they would cancel out.
	for _, twins := range [][2][2]string{{{"left", "right"}, {"a", "d"}}, {{"up", "down"}, {"w", "s"}}} {
		var axis [2]uint32
		for _, names := range twins {
			if a, b := slices.Index(h.Buttons, names[0]), slices.Index(h.Buttons, names[1]); a >= 0 && b >= 0 {
				axis = [2]uint32{axis[0] | 1<<a, axis[1] | 1<<b}
			}
		}
		if axis[0] != 0 {
			h.axes, paired = append(h.axes, axis), paired|axis[0]|axis[1]
		}
	}
	for i := range h.Buttons {
		if paired&(1<<i) == 0 {
			h.others = append(h.others, 1<<i)
		}
	}
	return h
}

func (h *hand) oneIn(n int) bool { return h.IntN(n) == 0 }

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (h *hand) newStyle() style {
	s := style{manner: pick(h.Rand, roaming, roaming, roaming, roaming, tapping, tapping, mashing, holding), pace: pick(h.Rand, 1, 3, 6, 12)}
	pointers := 2
	if h.isReplayed { // and unlike a cart, it is often played by the mouse alone
		s.pace, pointers = 2*s.pace, 6
	}
	switch rare := h.IntN(24); {
	case rare == 2 && h.Keyboard:
		s.manner = typing
	case rare < pointers && !h.Pointer.Empty():
		s.manner = pointing
	case rare >= 22 && h.SecondPlayer:
		s.player = rare - 21
	}
	switch s.pair[0] = pick(h.Rand, Move{}, Move{}, h.one(s), h.several(s)); {
	case s.manner == holding && h.oneIn(2):
		s.pair[0] = h.one(s)
	case s.manner == mashing:
		s.pair[1], s.pace = h.one(s), pick(h.Rand, 1, 1, s.pace)
		if h.oneIn(2) {
			s.pair[1].Buttons[0] ^= s.pair[0].Buttons[0]
		}
	}
	return s
}

// next returns the step that follows a move.
func (h *hand) next(s style, last Move) Step {
	frames := 1 + h.IntN(2*s.pace-1)
	switch s.manner {
	case tapping, typing:
		switch {
		case last != Move{} && (s.pace > 1 || h.oneIn(2)):
			return Step{Frames: 1 + frames/2}
		case s.manner == typing:
			return Step{Move{Key: typable[h.IntN(len(typable))]}, 1}
		}
		return Step{h.one(s), 1}
	case mashing:
		if last == s.pair[1] {
			return Step{s.pair[0], s.pace}
		}
		return Step{s.pair[1], 1}
	case holding:
		return Step{s.pair[0], lookEvery}
	case pointing:
		if last.Points && last.Click == 0 && !h.oneIn(4) {
			last.Click = pick[uint8](h.Rand, 1, 1, 1, 2)
			return Step{last, frames}
		}
		x, y := h.Pointer.Min.X+h.IntN(h.Pointer.Dx()), h.Pointer.Min.Y+h.IntN(h.Pointer.Dy())
		return Step{Move{Points: true, X: int16(x), Y: int16(y), Click: last.Click * pick[uint8](h.Rand, 0, 0, 1)}, frames}
	}
	move := h.several(s)
	if len(h.axes) > 0 && h.oneIn(2) { // it goes on the same way
		across := h.axes[0][0] | h.axes[0][1]
		move.Buttons[0] = move.Buttons[0]&^across | last.Buttons[0]&across
	}
	return Step{move, frames}
}

func (h *hand) one(s style) (move Move) {
	if len(h.Buttons) > 0 {
		move.Buttons[pick(h.Rand, s.player&1, min(s.player, 1))] = 1 << h.IntN(len(h.Buttons))
	}
	return move
}

func (h *hand) several(s style) (move Move) {
	for player := s.player & 1; player <= min(s.player, 1); player++ {
		held := &move.Buttons[player]
		for i, axis := range h.axes {
			if h.IntN(10) >= 2+2*i {
				*held |= axis[h.IntN(2)]
			}
		}
		for _, button := range h.others {
			if h.oneIn(max(len(h.others), 3)) {
				*held |= button
			}
		}
		if h.oneIn(16) {
			*held ^= h.one(style{}).Buttons[0]
		}
	}
	return move
}

// ramble returns some frames of play that goes places.
func (h *hand) ramble(last Move, frames int) (steps Steps) {
	for steps.Frames() < frames {
		s := style{manner: roaming, pace: pick(h.Rand, 3, 5, 8, 16)}
		if h.oneIn(4) {
			s = h.newStyle()
		}
		for end := steps.Frames() + taskFrames; steps.Frames() < min(end, frames); last = steps[len(steps)-1].Move {
			steps = steps.Then(h.next(s, last))
		}
	}
	return steps.To(frames)
}

// Ramble returns some frames of play at random.
func Ramble(controls Controls, random *rand.Rand, frames int) Steps {
	return newHand(controls, random).ramble(Move{}, frames)
}
