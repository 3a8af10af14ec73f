package sdktest

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const notLockstep = skip("it is not a lockstep engine")

const repeatAdvice = "a game may depend only on its launch, its files and its input: seed its random numbers, and have its clocks count frames"

// route returns steps of random input: enough frames to pass a few of lockstep's snapshots.
func route(open *pluginpb.Open, seed uint64) (steps []Call) {
	buttons := open.Buttons
	if open.Keyboard && len(buttons) == 0 {
		buttons = []string{"left", "right", "up", "down", "space", "enter"}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range 20 {
		held := slices.DeleteFunc(append([]string{}, buttons...), func(string) bool { return random.IntN(3) > 0 })
		steps = append(steps, Call{"step", map[string]any{"buttons": held, "frames": 1 + random.IntN(40), "screenshot": false}})
	}
	return steps
}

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
	result, err := s.do(call.on(s.id))
	if err != nil {
		return seen, err
	}
	isStatus := json.Unmarshal([]byte(result.Text), &seen) == nil
	if isStatus && seen.Screen == "" && call.Tool != "screen" { // where pictures are costly, it comes only with one
		return s.observe(Call{Tool: "screen"})
	}
	if !isStatus || seen.Screen == "" {
		return seen, fmt.Errorf("%s gave %.80q, which is not a status with frame, state and screen", call.Tool, result.Text)
	}
	if s.tool("peek") == nil {
		return seen, nil
	}
	// A game may have no RAM to show, and then its refusal is always the same.
	result, err = s.exchange(request{name: "peek", sessionID: s.id, arguments: `{"addr":0,"len":4096}`})
	seen.ram = crc32.ChecksumIEEE([]byte(result.GetText()))
	return seen, err
}

// play returns what was seen after each step. A neighbour plays something else in between.
func (s *session) play(steps []Call, neighbour *session) (sights []sight, err error) {
	others := route(s.open, 2)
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
		steps = route(s.open, 1)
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
	if err := again(nil, "played a second time, %w; "+repeatAdvice); err != nil {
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
		got, err := s.observe(Call{"seek", map[string]any{"frame": want.Frame, "screenshot": false}})
		if err != nil {
			return err
		}
		if err := got.against(want); err != nil {
			return fmt.Errorf("after going back, %w; a snapshot must hold all of the state, the picture too, and share none with the game", err)
		}
	}
	return nil
}

// sameFuture holds a restored session against the one that it came from.
func sameFuture(before, after *session) error {
	steps := append([]Call{{Tool: "screen"}}, route(before.open, 3)[:8]...)
	want, err := before.play(steps, nil)
	if err != nil {
		return err
	}
	got, err := after.play(steps, nil)
	if err != nil {
		return err
	}
	if err := firstDifference(got, want); err != nil {
		return fmt.Errorf("restored in a new process, %w; read files only through Files, and take the date and the seed from the launch", err)
	}
	return nil
}
