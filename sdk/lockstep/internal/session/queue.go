package session

import (
	"context"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
)

// inputQueue turns a person's changes of input, which come at any time, into one input a frame. Nothing
// changes twice in a frame, so the game sees every press and every release.
type inputQueue struct {
	changes <-chan sdk.Controls
	held    sdk.Controls
	// waiting has come, but belongs to a later frame.
	waiting *sdk.Controls
}

func (q *inputQueue) hasMore() bool {
	if q.waiting == nil {
		select {
		case change := <-q.changes:
			q.waiting = &change
		default:
		}
	}
	return q.waiting != nil
}

// await gives a change some time to come.
func (q *inputQueue) await(ctx context.Context, patience time.Duration) {
	select {
	case change := <-q.changes:
		q.waiting = &change
	case <-time.After(patience):
	case <-ctx.Done():
	}
}

// peek returns the next change, or what is held if there is none.
func (q *inputQueue) peek() sdk.Controls {
	if q.hasMore() {
		return *q.waiting
	}
	return q.held
}

func (q *inputQueue) next() game.Input {
	const mostNotches = 100
	before, wheel, text := q.held, 0, ""
	// An engine types a frame's text after its keys, so nothing follows text in a frame.
	for text == "" && q.hasMore() && !undoes(before, q.held, *q.waiting) {
		q.held, wheel, text, q.waiting = *q.waiting, wheel+q.waiting.Wheel, q.waiting.Text, nil
	}
	held := game.Input{Buttons: q.held.Buttons, Keys: q.held.Keys, Text: text}
	if p := q.held.Pointer; p != nil {
		held.Mouse = &game.MouseInput{X: new(int(p.X)), Y: new(int(p.Y)), Buttons: int(p.Buttons), Wheel: max(min(wheel, mostNotches), -mostNotches)}
	}
	return held
}

// undoes reports whether going on to next would hide a change from before to now.
func undoes(before, now, next sdk.Controls) bool {
	// A click must be seen where it was made.
	clicked := pointerOf(before).Buttons != pointerOf(now).Buttons
	return clicked && pointerOf(now) != pointerOf(next) ||
		flipsTwice(before.Buttons, now.Buttons, next.Buttons) || flipsTwice(before.Keys, now.Keys, next.Keys)
}

func flipsTwice(before, now, next []string) bool {
	return slices.ContainsFunc(slices.Concat(before, now), func(name string) bool {
		isDown := slices.Contains(now, name)
		return isDown != slices.Contains(before, name) && isDown != slices.Contains(next, name)
	})
}

func pointerOf(held sdk.Controls) sdk.Pointer {
	if held.Pointer == nil {
		return sdk.Pointer{}
	}
	return *held.Pointer
}
