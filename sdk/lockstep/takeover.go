package lockstep

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// framesPerPublish is the most frames, all with one input, that a crash of the plugin loses of a
	// person's play. Publishing every frame would give the journal an entry for each.
	framesPerPublish = 15
	// mostLateness is how far the game may fall behind the clock and still catch up.
	mostLateness = 100 * time.Millisecond
)

// frameRange is the frames from one to another, both included.
type frameRange struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// takeOver plays a session at its true speed. Each frame is a job of its own, so that an agent can
// read the game in between.
func takeOver(ctx context.Context, open *sdk.Session[*session], controls <-chan sdk.Controls) error {
	// What the person did must land, even as they hand back.
	do := func(work func(*session) error) error {
		return open.Do(context.WithoutCancel(ctx), func() error { return work(attached(open)) })
	}
	defer func() {
		_ = do(func(s *session) error { // the session may have closed
			s.showInput(step{})
			s.publish()
			return nil
		})
	}()

	player := hands{changes: controls}
	for due := time.Now(); ctx.Err() == nil || player.hasMore(); {
		var period time.Duration
		err := do(func(s *session) error {
			if s.finishFrame(); !s.isReady() {
				return errors.New("the game has stopped, so there is nothing to play")
			}
			s.stepForPerson(player.next())
			period = time.Second / time.Duration(max(s.game.Status().FPS, 1))
			return nil
		})
		if err != nil {
			return err
		}
		if due = due.Add(period); time.Since(due) > mostLateness {
			due = time.Now()
		}
		select {
		case <-time.After(time.Until(due)):
		case <-ctx.Done():
		}
	}
	return nil
}

func (s *session) stepForPerson(held step) {
	isChange := !reflect.DeepEqual(s.engine.inputOf(held), s.engine.inputOf(s.held))
	s.showInput(held)
	s.stepAs(span{Frames: 1, Input: s.engine.inputOf(held), Person: true})
	if last := len(s.unreported) - 1; last >= 0 && s.unreported[last].To == s.now.frame-1 {
		s.unreported[last].To++
	} else {
		s.unreported = append(s.unreported, frameRange{s.now.frame, s.now.frame})
	}
	if isChange || s.now.frame%framesPerPublish == 0 || !s.isReady() {
		s.publish()
	} else {
		s.show()
	}
}

// reportPerson tells the agent what a person has done since its last result.
func (s *session) reportPerson(result *tool.Result) {
	if len(s.unreported) > 0 {
		s.publish() // what an agent is told must outlive a crash
		result.Put("person_played", s.unreported)
		s.unreported = nil
	}
	if s.soughtByPerson != nil {
		result.Put("person_moved_to", s.soughtByPerson)
		s.soughtByPerson = nil
	}
	if s.events.TakenOver() {
		result.Put("taken_over", true)
	}
}

// lastPlayedByPerson returns the frames that lead up to the present, if a person played them. After
// a restart, there is no knowing that the agent has heard of them.
func (t *timeline) lastPlayedByPerson() []frameRange {
	played := 0
	for s := range t.branch.between(0, t.now.at) {
		if played += s.Frames; !s.Person {
			played = 0
		}
	}
	if played == 0 {
		return nil
	}
	return []frameRange{{t.now.frame - played + 1, t.now.frame}}
}

// hands turns a person's changes of input, which come at any time, into one input a frame. Nothing
// changes twice in a frame, so the game sees every press and every release.
type hands struct {
	changes <-chan sdk.Controls
	held    sdk.Controls
	// waiting has come, but belongs to a later frame.
	waiting *sdk.Controls
}

func (h *hands) hasMore() bool {
	if h.waiting == nil {
		select {
		case change := <-h.changes:
			h.waiting = &change
		default:
		}
	}
	return h.waiting != nil
}

func (h *hands) next() step {
	before := h.held
	for h.hasMore() && !undoes(before, h.held, *h.waiting) {
		h.held, h.waiting = *h.waiting, nil
	}
	held := step{Buttons: h.held.Buttons, Keys: h.held.Keys}
	if p := h.held.Pointer; p != nil {
		held.Mouse = &Pointer{X: int(p.X), Y: int(p.Y), Buttons: int(p.Buttons)}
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
