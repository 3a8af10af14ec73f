package lockstep

import (
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/playback"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/search"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

const (
	// mostStepsShown is how many surely fit a result, and fewSteps how many are worth showing of a way that
	// has failed, or has been played already.
	mostStepsShown = 2 * verbs.MaxSteps
	fewSteps       = 24
	// mostSearches bounds the memory of those that run at once.
	mostSearches = 4
)

// searching does the work of a search, whose progress is in milliseconds.
func (b *Backend) searching(
	ctx context.Context, call *tool.Call, id string, work func(*session.Session, inquiry.Progress) (*tool.Result, error),
) (*tool.Result, error) {
	call.ReadOnly = false // it holds the session for long, so it must not start while a person plays
	return b.do(ctx, call, id, func(s *session.Session) (*tool.Result, error) {
		defer b.searches.Add(-1)
		if b.searches.Add(1) > mostSearches {
			return nil, fmt.Errorf("%d searches are running, which is the most; try again when one has answered", mostSearches)
		}
		return work(s, func(done, total int) { call.Progress(float64(done)/1000, float64(total)/1000, "") })
	})
}

func (b *Backend) explore(ctx context.Context, call *tool.Call, a verbs.ExploreArgs) (*tool.Result, error) {
	return b.searching(ctx, call, a.SessionID, func(s *session.Session, progress inquiry.Progress) (*tool.Result, error) {
		found, err := search.Run(ctx, s.Run, a, runtime.GOMAXPROCS(0), progress)
		if run.IsCutShort(err) && s.Current() != nil {
			found, err = &search.Answer{}, nil
		}
		if err != nil {
			return nil, err
		}
		s.NoteSearch(ctx, a.Goal, found.IsFound, found.Way, found.Picture)
		if a.Apply && found.IsFound && ctx.Err() == nil {
			return apply(ctx, call, s, found, a)
		}
		return answerSearch(ctx, s, found, a)
	})
}

// apply plays the way that was found. Its goal is marked only if that still holds at the end.
func apply(ctx context.Context, call *tool.Call, s *session.Session, found *search.Answer, a verbs.ExploreArgs) (*tool.Result, error) {
	play, from := session.Play{PictureArgs: a.PictureArgs, Extra: tool.Obj("found", true)}, s.Now.At
	steps := append([]replay.Step{}, playback.Steps(slices.Values(found.Way))...)
	for _, span := range found.Way {
		play.Steps = append(play.Steps, verbs.StepArg{Input: span.Held(), Frames: span.Frames})
	}
	if len(steps) <= fewSteps {
		play.Extra.Put("steps", steps)
	} else {
		play.Extra.Put("steps_left_out", len(steps))
	}
	putFindings(&play.Extra, found)
	play.Finish = func(c *run.Cursor, isWhole bool, extra *tool.Object) error {
		if extra.Put("applied", isWhole); !isWhole || a.Goal == "" {
			return nil
		}
		if holds, err := c.Holds(ctx, a.Goal); !holds || err != nil {
			extra.Merge(tool.Obj("found", false, "doubt", "the steps did not reach the goal in the session, so the game is not deterministic"))
			return err
		}
		s.Mark(from, 0, replay.Aim{Goal: &replay.Goal{
			Goal: a.Goal, Avoid: a.Avoid, Maximize: a.Maximize, Cells: a.Cells, Buttons: a.Buttons, Budget: search.Budget(s.Run, found.FramesTried),
		}})
		return nil
	}
	return s.Play(ctx, call, play)
}

func answerSearch(ctx context.Context, s *session.Session, found *search.Answer, a verbs.ExploreArgs) (*tool.Result, error) {
	result, frame := tool.Obj("found", found.IsFound), s.Now.Frame
	most, shown := fewSteps, 0
	if found.IsFound {
		most, shown = mostStepsShown, verbs.MaxSteps
	}
	if err := putWay(&result, s.Run, found.Way, most, shown); err != nil {
		return nil, err
	}
	for _, span := range found.Way {
		frame += span.Frames
	}
	if result.Put("frame", frame); found.Error != nil {
		result.Put("error", found.Error)
	}
	putFindings(&result, found)
	if !found.IsFound && (ctx.Err() != nil || !found.IsChecked) {
		result.Put("incomplete", true)
	}
	if !found.IsFound && found.Doubt == "" {
		result.Merge(coverageOf(found))
	}
	if a.Apply {
		result.Put("applied", false)
	}
	var pictures []image.Image
	if a.Screenshot && found.IsChecked {
		pictures = append(pictures, picture.Enlarged(found.Picture, a.Scale))
	}
	return tool.JSON(result, pictures...)
}

// putWay adds steps to a result. If there are more than most, it has only the first shown, and a replay of all.
func putWay(result *tool.Object, r *run.Run, way []timeline.Span, most, shown int) error {
	steps := append([]replay.Step{}, playback.Steps(slices.Values(way))...)
	if len(steps) <= most {
		if result.Put("steps", steps[:min(len(steps), verbs.MaxSteps)]); len(steps) > verbs.MaxSteps {
			result.Put("more_steps", steps[verbs.MaxSteps:])
		}
		return nil
	}
	file := playback.Describe(r, "")
	file.Steps = append(file.Steps, steps...)
	path, err := playback.WriteToCache(r, "search", file)
	if err != nil {
		return fmt.Errorf("the answer has %d steps, too many for a result, and %w", len(steps), err)
	}
	result.Merge(tool.Obj("steps", steps[:shown], "steps_left_out", len(steps)-shown, "replay", path))
	return nil
}

func putFindings(result *tool.Object, found *search.Answer) {
	if len(found.Values) > 0 {
		result.Put("values", found.Values)
	}
	if found.CrashSeen != nil {
		result.Put("crash_seen", found.CrashSeen)
	}
	if found.Doubt != "" {
		result.Put("doubt", found.Doubt)
	}
	putPlayers(result, found.Players)
	result.Put("frames_tried", found.FramesTried)
}

func putPlayers(result *tool.Object, players []search.Player) {
	if len(players) > 0 {
		result.Put("cells_chosen", players)
	}
}

// coverageOf says why a search stopped, and what it saw.
func coverageOf(found *search.Answer) tool.Object {
	seen, cause := found.Covered, "time"
	if !seen.IsGrowing() && seen.Cells+seen.Lines > 0 {
		cause = "states"
	}
	covered := tool.Obj("states", seen.Marks)
	if seen.Cells > 0 {
		covered.Put("cells", seen.Cells)
	}
	if seen.Lines > 0 {
		covered.Put("lines", seen.Lines)
	}
	return tool.Obj("ran_out_of", cause, "covered", covered)
}
