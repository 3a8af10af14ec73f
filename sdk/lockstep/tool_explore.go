package lockstep

import (
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/playback"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/search"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

const (
	// mostStepsShown is how many surely fit a result.
	mostStepsShown = 2 * verbs.MaxSteps
	// mostSearches bounds the memory of those that run at once.
	mostSearches = 4
)

func (b *Backend) explore(ctx context.Context, call *tool.Call, a verbs.ExploreArgs) (*tool.Result, error) {
	call.ReadOnly = false // it holds the session for long, so it must not start while a person plays
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		defer b.searches.Add(-1)
		if b.searches.Add(1) > mostSearches {
			return nil, fmt.Errorf("%d searches are running, which is the most; try again when one has answered", mostSearches)
		}
		progress := func(done, total int) { call.Progress(float64(done)/1000, float64(total)/1000, "") }
		found, err := search.Run(ctx, s.Run, a, runtime.GOMAXPROCS(0), progress)
		if run.IsCutShort(err) && s.Current() != nil {
			found, err = &search.Answer{}, nil
		}
		if err != nil {
			return nil, err
		}
		return answerSearch(ctx, s, found, a.PictureArgs)
	})
}

func answerSearch(ctx context.Context, s *session.Session, found *search.Answer, shown verbs.PictureArgs) (*tool.Result, error) {
	steps := append([]replay.Step{}, playback.Steps(slices.Values(found.Way))...)
	result := tool.Obj("found", found.IsFound, "steps", steps[:min(len(steps), verbs.MaxSteps)])
	if len(steps) > mostStepsShown {
		file := playback.Describe(s.Run, "")
		file.Steps = append(file.Steps, steps...)
		path, err := playback.WriteToCache(s.Run, "search", file)
		if err != nil {
			return nil, fmt.Errorf("the answer has %d steps, too many for a result, and %w", len(steps), err)
		}
		result.Merge(tool.Obj("steps_left_out", len(steps)-verbs.MaxSteps, "replay", path))
	} else if len(steps) > verbs.MaxSteps {
		result.Put("more_steps", steps[verbs.MaxSteps:])
	}
	result.Put("frame", s.Now.Frame+(&replay.Replay{Steps: steps}).Frames())
	if len(found.Values) > 0 {
		result.Put("values", found.Values)
	}
	if found.Error != nil {
		result.Put("error", found.Error)
	}
	if found.CrashSeen != nil {
		result.Put("crash_seen", found.CrashSeen)
	}
	if found.Doubt != "" {
		result.Put("doubt", found.Doubt)
	}
	if result.Put("frames_tried", found.FramesTried); !found.IsFound && (ctx.Err() != nil || !found.IsChecked) {
		result.Put("incomplete", true)
	}
	var pictures []image.Image
	if shown.Screenshot && found.IsChecked {
		pictures = append(pictures, picture.Enlarged(found.Picture, shown.Scale))
	}
	return tool.JSON(result, pictures...)
}
