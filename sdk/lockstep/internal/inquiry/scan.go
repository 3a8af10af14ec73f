package inquiry

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

const (
	// scanTime is about the longest that a scan keeps an agent's call waiting.
	scanTime = 60 * time.Millisecond
	// mostScanned bounds the frames of one answer, and soundsPerFrame the sounds of one frame.
	mostScanned    = 5000
	soundsPerFrame = 4
)

// Scanned is what happened after one frame of a branch, up to another.
type Scanned struct {
	To int `json:"to"`
	// Values has a list for each path: its number at the first frame and each later one, or null. It is empty
	// while no runner has got to the first.
	Values [][]json.RawMessage `json:"values"`
	Held   []Held              `json:"held"`
	Sounds []Happening         `json:"sounds"`
	Errors []Happening         `json:"errors"`
}

// Held is frames in which the same things are held.
type Held struct {
	timeline.Frames
	Names []string `json:"names"`
}

// Happening is something of one frame.
type Happening struct {
	Frame int    `json:"frame"`
	Text  string `json:"text"`
}

// HeldIn names what is held in some spans, which follow a frame.
func HeldIn(spans iter.Seq[timeline.Span], frame int) (all []Held) {
	for span := range spans {
		in := span.Held()
		names := in.Names()
		for name, isUsed := range map[string]bool{"click": in.Mouse != nil && in.Mouse.Buttons != 0, "text": in.Text != "", "touch": len(in.Touches) > 0} {
			if isUsed {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		if last := len(all) - 1; last >= 0 && slices.Equal(all[last].Names, names) {
			all[last].To += span.Frames
		} else if span.Frames > 0 {
			all = append(all, Held{timeline.Frames{From: frame + 1, To: frame + span.Frames}, append([]string{}, names...)})
		}
		frame += span.Frames
	}
	return all
}

var errScanIsDue = errors.New("the scan's time is up")

// Scan replays a branch from a frame for a moment. The caller asks again from where it got to.
func Scan(ctx context.Context, r *run.Run, b *timeline.Branch, from int, paths []string) (*Scanned, error) {
	due := time.Now().Add(scanTime)
	s := &scan{paths: paths, from: from, Scanned: Scanned{To: from, Values: [][]json.RawMessage{}, Held: []Held{}, Sounds: []Happening{}, Errors: []Happening{}}}
	waiting, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	c, err := r.Borrow(waiting, b, b.PlaceOf(from), game.Probe{})
	if run.IsCutShort(err) { // a runner is brought there between calls
		s.To = from - 1
		return &s.Scanned, nil
	} else if err != nil {
		return nil, err
	}
	defer r.Return(c)
	s.Values = make([][]json.RawMessage, len(paths))
	if err := s.sample(ctx, c); err != nil {
		return nil, err
	}
	if from == 0 {
		s.noteError(c)
	}
	c.Output.SendTo(s.hear)
	last := min(from+mostScanned, b.End.Frame)
	if r.Pause != nil && r.Branch == b && !r.IsInThePast() { // the rest of that frame has never been played
		last = min(last, b.End.Frame-1)
	}
	// A sound has no frame of its own, so each frame is a batch.
	err = c.Replay(ctx, b, b.PlaceOf(max(last, from)), run.Look{Watch: paths, Stride: 1, Each: func(leg run.Leg) error {
		if leg.Edit != "" {
			return s.sample(ctx, c)
		}
		if s.see(c, leg.Samples); time.Now().After(due) && b.PlaceOf(s.To) == c.Now.At {
			return errScanIsDue
		}
		return nil
	}})
	if err != nil && !errors.Is(err, errScanIsDue) {
		return nil, err
	}
	s.Held = append(s.Held, HeldIn(b.Between(b.PlaceOf(from), b.PlaceOf(s.To)), from)...)
	return &s.Scanned, nil
}

type scan struct {
	Scanned
	paths []string
	from  int

	mu    sync.Mutex
	heard []string
}

func (s *scan) hear(list, line string, _ bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if list == game.SoundsList && len(s.heard) < soundsPerFrame {
		s.heard = append(s.heard, line)
	}
}

// sample takes the present values as those of the last frame.
func (s *scan) sample(ctx context.Context, c *run.Cursor) error {
	if len(s.paths) == 0 {
		return nil
	}
	if c.Can.Evaluate == nil {
		return &run.LackError{Feature: game.Expressions}
	}
	values, err := c.Evaluate(ctx, game.Question{Expressions: s.paths})
	for i, v := range values {
		s.Values[i] = append(s.Values[i][:s.To-s.from], plotted(v))
	}
	return err
}

// see takes in the frame that the cursor has just run.
func (s *scan) see(c *run.Cursor, samples []game.Sampled) {
	s.To = c.Now.Frame
	for i, values := range s.Values {
		value := values[len(values)-1]
		if len(samples) > 0 && i < len(samples[0].Values) {
			value = plotted(samples[0].Values[i])
		}
		s.Values[i] = append(values, value)
	}
	s.noteError(c)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range s.heard {
		s.Sounds = append(s.Sounds, Happening{s.To, name})
	}
	s.heard = nil
}

func (s *scan) noteError(c *run.Cursor) {
	if c.Status.Error != nil {
		s.Errors = append(s.Errors, Happening{s.To, c.Status.Error.Message})
	}
}

// plotted returns a value as a number, or nil.
func plotted(v game.Value) json.RawMessage {
	switch text := string(v.JSON); {
	case v.Err != nil || text == "":
	case text == "true":
		return json.RawMessage("1")
	case text == "false":
		return json.RawMessage("0")
	case text[0] == '-' || '0' <= text[0] && text[0] <= '9':
		return v.JSON
	}
	return nil
}
