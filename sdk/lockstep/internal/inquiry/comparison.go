package inquiry

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"slices"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
)

const (
	// maxDifferences is how many variables a comparison reports.
	maxDifferences = 20
	// comparedDepth is how many levels of them it compares, for an engine that only lists them.
	comparedDepth = 4
)

// Comparison plays one branch to its end through two versions of a game, side by side. When it is cut
// short it can go on. Neither version's run is changed by it.
type Comparison struct {
	// Edited is the game as its files are now.
	Edited *run.Run

	DivergedAt, PictureDivergedAt *int
	Differences                   []game.Difference
	// Pictures are before, after, and their difference.
	Pictures []image.Image
	// Failure is the edited game's first.
	Failure *Failure

	original      *run.Run
	branch        *timeline.Branch
	before, after side
	// frame is the next to be compared.
	frame int
	// heardTo is the place up to which the edited game speaks to its transcript.
	heardTo   int
	isUnheard atomic.Bool
}

// Failure is an error of a game's, and its frame.
type Failure struct {
	Frame int         `json:"frame"`
	Error *game.Error `json:"error"`
}

type side struct {
	booting *run.Booting
	*run.Cursor
	// log is that of the frame that is being compared.
	log run.Transcript
}

func (s *side) hear(list, line string, _ bool) {
	if list == game.LogList {
		s.log.Add(list, line, false)
	}
}

// NewComparison begins to boot both versions. The caller closes it.
func NewComparison(r *run.Run, heardTo int) *Comparison {
	c := &Comparison{Edited: r.Edited(), Differences: []game.Difference{}, original: r, branch: r.Branch, heardTo: heardTo}
	c.before.booting = r.StartBoot(run.BootPlan{Listener: c.before.hear})
	c.after.booting = c.Edited.StartBoot(run.BootPlan{IsFirst: true, Listener: func(list, line string, once bool) {
		if c.after.hear(list, line, once); !c.isUnheard.Load() {
			c.Edited.Transcript.Add(list, line, once)
		}
	}})
	return c
}

// Frame returns the last that the edited game has reached.
func (c *Comparison) Frame() int {
	if c.after.Cursor == nil {
		return 0
	}
	return c.after.Now.Frame
}

// Run compares until it is done or ctx ends.
func (c *Comparison) Run(ctx context.Context, progress Progress) (err error) {
	for _, s := range []*side{&c.after, &c.before} {
		if s.Cursor, err = s.booting.Wait(ctx); err != nil {
			return err
		}
	}
	defer func() { c.original.NoteDrift(c.before.Drift) }()
	end := c.branch.End
	look := run.Look{Progress: func(frame int) { progress(frame, end.Frame) }, Each: func(run.Leg) error {
		if c.Failure == nil && c.after.Status.State == game.Failed {
			c.Failure = &Failure{c.after.Now.Frame, c.after.Status.Error}
		}
		return nil
	}}
	_ = look.Each(run.Leg{}) // it never fails
	// The old version goes along for as long as there is more to learn from it.
	for ; c.frame <= end.Frame && c.PictureDivergedAt == nil; c.frame++ {
		at := c.branch.PlaceOf(c.frame)
		err := c.together(func() error { return c.before.Replay(ctx, c.branch, at, run.Look{}) }, func() error { return c.advance(ctx, at, look) })
		if err != nil {
			return err
		}
		if c.before.Now.Frame != c.frame || c.after.Now.Frame != c.frame {
			break
		}
		if err := c.compare(ctx); err != nil {
			return err
		}
	}
	return c.advance(ctx, end.At, look)
}

// advance takes the edited game to a place, unless it is past that.
func (c *Comparison) advance(ctx context.Context, at int, look run.Look) error {
	if err := c.after.Replay(ctx, c.branch, min(at, c.heardTo), look); err != nil || at <= c.heardTo {
		return err
	}
	c.isUnheard.Store(true)
	return c.after.Replay(ctx, c.branch, at, look)
}

// compare looks at the two at the end of a frame.
func (c *Comparison) compare(ctx context.Context) error {
	found, err := c.comparePictures(ctx)
	beforeLog, afterLog := c.before.log.TakeUnshown(), c.after.log.TakeUnshown()
	if err != nil || c.DivergedAt != nil {
		return err
	}
	if !slices.Equal(beforeLog, afterLog) {
		found = append(found, differenceOf("log", beforeLog, afterLog))
	}
	if before, after := c.before.Status, c.after.Status; before.State != after.State {
		found = append(found, differenceOf("state", before.State, after.State))
	} else if before.Error != nil && after.Error != nil && before.Error.Message != after.Error.Message {
		found = append(found, differenceOf("error", before.Error.Message, after.Error.Message))
	}
	variables, err := c.compareVariables(ctx)
	if found = append(found, variables...); len(found) > 0 {
		c.DivergedAt, c.Differences = new(c.frame), found
	}
	return err
}

func (c *Comparison) comparePictures(ctx context.Context) ([]game.Difference, error) {
	if c.before.Can.Screen != nil {
		before, after, err := both(c, func(s *side) (uint32, error) { return s.Screen(ctx) })
		if err != nil || before == after {
			return nil, err
		}
	}
	before, after, err := both(c, func(s *side) (image.Image, error) { return s.Picture(ctx) })
	if err != nil || picture.Same(before, after) {
		return nil, err
	}
	c.PictureDivergedAt, c.Pictures = new(c.frame), []image.Image{picture.Copy(before), picture.Copy(after), picture.Difference(before, after)}
	return []game.Difference{differenceOf("screen", picture.Screen(before), picture.Screen(after))}, nil
}

func (c *Comparison) compareVariables(ctx context.Context) ([]game.Difference, error) {
	switch can := &c.before.Can; {
	case can.Differences != nil:
		return run.Ask(ctx, c.before.Cursor, func(ctx context.Context) ([]game.Difference, error) {
			return can.Differences(ctx, c.after.Runner(), maxDifferences)
		})
	case can.Variables == nil || c.after.Can.Variables == nil:
		return nil, nil
	case can.VariablesSum != nil && c.after.Can.VariablesSum != nil:
		before, after, err := both(c, func(s *side) (*uint32, error) {
			return run.Ask(ctx, s.Cursor, func(ctx context.Context) (*uint32, error) { return s.Can.VariablesSum(ctx, comparedDepth) })
		})
		if err != nil || before != nil && after != nil && *before == *after {
			return nil, err
		}
	}
	before, after, err := both(c, func(s *side) (json.RawMessage, error) {
		return run.Ask(ctx, s.Cursor, func(ctx context.Context) (json.RawMessage, error) { return s.Can.QuickVariables()(ctx, comparedDepth) })
	})
	if err != nil || string(before) == string(after) {
		return nil, err
	}
	return Differences(c.Edited.Engine, "", before, after, maxDifferences), nil
}

func both[T any](c *Comparison, ask func(*side) (T, error)) (before, after T, err error) {
	err = c.together(func() (err error) { before, err = ask(&c.before); return err }, func() (err error) { after, err = ask(&c.after); return err })
	return before, after, err
}

// together does some work on each version: at once if they are in other processes, where that pays.
func (c *Comparison) together(before, after func() error) error {
	if !c.before.Can.HasCostlyPictures {
		return cmp.Or(after(), before())
	}
	done := make(chan error, 1)
	go func() { done <- before() }()
	return cmp.Or(after(), <-done)
}

// Keep is for a comparison that is done. It hands over the edited run, which stands at a place on the
// branch, or where its game stopped before that.
func (c *Comparison) Keep(at int) *run.Run {
	edited, cursor := c.Edited, c.after.Cursor
	edited.Timeline = c.original.Timeline
	// An until that may now hold at another frame would save as other play than this.
	edited.Marks = slices.DeleteFunc(slices.Clone(edited.Marks), func(m timeline.Mark) bool {
		isCompared := m.To <= c.branch.End.At && c.branch.Shares(m.To, edited.Branches[m.Branch])
		return m.Until != "" && (!isCompared || c.DivergedAt != nil && *c.DivergedAt <= c.branch.MomentAt(m.To).Frame)
	})
	edited.Adopt(cursor)
	if cursor.Now.At > at {
		edited.Release()
		edited.MoveTo(c.branch, at)
	}
	c.Edited, c.after.booting = nil, nil
	return edited
}

// Close ends both versions, apart from one that was kept.
func (c *Comparison) Close() {
	c.before.booting.Abandon()
	if c.Edited != nil {
		c.after.booting.Abandon()
		c.Edited.Close()
	}
}
