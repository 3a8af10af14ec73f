package sdktest

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
)

const notLockstep = skip("it is not a lockstep engine")

// sight is what can be told of a game from outside.
type sight struct {
	Frame  int64
	State  string
	Screen string
	// ram is a checksum of the start of memory, if the engine shows it.
	ram uint32
}

func (got sight) against(want sight) error {
	switch {
	case got.Frame != want.Frame || got.State != want.State:
		return fmt.Errorf("it is %s at frame %d, where it was %s at frame %d", got.State, got.Frame, want.State, want.Frame)
	case got.Screen != want.Screen:
		return fmt.Errorf("frame %d has another picture", got.Frame)
	case got.ram != want.ram:
		return fmt.Errorf("frame %d has other bytes in RAM", got.Frame)
	}
	return nil
}

// observe makes a call that returns the status.
func (s *session) observe(call Call) (seen sight, err error) {
	if err := s.use(call, &seen); err != nil {
		return seen, err
	}
	if seen.Screen == "" {
		return seen, fmt.Errorf("%s gave no status with frame, state and screen", call.Tool)
	}
	if !s.can("peek") {
		return seen, nil
	}
	// A game may have no RAM to show, and then its refusal is always the same.
	result, err := s.exchange(request{name: "peek", isVerb: true, sessionID: s.id, arguments: `{"addr":0,"len":4096}`})
	seen.ram = crc32.ChecksumIEEE([]byte(result.GetText()))
	return seen, err
}

// play returns what was seen after each step. A neighbour plays something else in between.
func (s *session) play(steps []Call, neighbour *session) (sights []sight, err error) {
	others := s.route(2)
	for i, step := range steps {
		if neighbour != nil {
			if _, err := neighbour.observe(others[i]); err != nil {
				return nil, err
			}
		}
		seen, err := s.observe(step)
		if err != nil {
			return nil, err
		}
		sights = append(sights, seen)
	}
	return sights, nil
}

func firstDifference(got, want []sight) error {
	for i := range want {
		if err := got[i].against(want[i]); err != nil {
			return err
		}
	}
	return nil
}

// playRoute opens a session of a lockstep engine, and plays it.
func playRoute(p *process) (s *session, steps []Call, sights []sight, err error) {
	if !p.isLockstep() {
		return nil, nil, nil, notLockstep
	}
	if s, err = p.openSession(); err == nil {
		steps = s.route(1)
		sights, err = s.play(steps, nil)
	}
	return s, steps, sights, err
}

func checkDeterminism(p *process) error {
	s, steps, want, err := playRoute(p)
	if err != nil {
		return err
	}
	again := func(neighbour *session, complaint string) error {
		if _, err := s.observe(Call{Tool: "reset"}); err != nil {
			return err
		}
		got, err := s.play(steps, neighbour)
		if err != nil {
			return err
		}
		if err := firstDifference(got, want); err != nil {
			return fmt.Errorf(complaint, err)
		}
		return nil
	}
	const advice = "a game may depend only on its launch, its files and its input: seed its random numbers, and have its clocks count frames"
	if err := again(nil, "played a second time, %w; "+advice); err != nil {
		return err
	}
	neighbour, err := p.openSession()
	if err != nil {
		return err
	}
	return again(neighbour, "played beside another session, %w; keep no state outside the game")
}

func checkSeek(p *process) error {
	s, _, sights, err := playRoute(p)
	if err != nil {
		return err
	}
	for _, want := range slices.Backward(sights) {
		got, err := s.observe(Call{"seek", map[string]any{"frame": want.Frame}})
		if err == nil {
			err = got.against(want)
		} else if !errors.Is(err, errDrift) {
			return err
		}
		if err != nil {
			return fmt.Errorf("after going back, %w; a snapshot must hold all of the state, the picture too, and share none with the game", err)
		}
	}
	return nil
}

// sameFuture holds a restored session against the one that it came from.
func sameFuture(before, after *session) error {
	after.about = before.about
	steps := append([]Call{{Tool: "screen"}}, before.route(3)[:8]...)
	want, err := before.play(steps, nil)
	if err != nil {
		return err
	}
	got, err := after.play(steps, nil)
	if err == nil {
		err = firstDifference(got, want)
	} else if !errors.Is(err, errDrift) {
		return err
	}
	if err != nil {
		return fmt.Errorf("restored in a new process, %w; read files only through Files, and take the date and the seed from the launch", err)
	}
	return nil
}
