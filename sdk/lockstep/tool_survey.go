package lockstep

import (
	"context"
	"image"
	"runtime"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/search"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// mostTrapSteps is how many steps the way into each trap may have in a result.
const mostTrapSteps = 80

// survey is one call of that verb.
type survey struct {
	*session.Session
	verbs.SurveyArgs
	progress inquiry.Progress
	result   tool.Object
	pictures []image.Image
}

func (b *Backend) survey(ctx context.Context, call *tool.Call, a verbs.SurveyArgs) (*tool.Result, error) {
	if a.Goal == "" && a.Question != "reach" {
		return nil, tool.BadArguments("%s needs a goal: an expression that holds once the level is won", a.Question)
	}
	return b.searching(ctx, call, a.SessionID, func(s *session.Session, progress inquiry.Progress) (*tool.Result, error) {
		q := &survey{Session: s, SurveyArgs: a, progress: progress, result: tool.Obj("question", a.Question)}
		ask := map[string]func(context.Context) error{"reach": q.reach, "stuck": q.stuck, "slack": q.slack}[a.Question]
		if err := s.Need(ctx, game.Expressions); err != nil {
			return nil, err
		}
		err := ask(ctx)
		if err == nil {
			err = ctx.Err()
		}
		if err = session.Note(&q.result, err); err != nil {
			return nil, err
		}
		if s.NoteSurvey(ctx, q.result, q.pictures); !a.Screenshot {
			q.pictures = nil
		}
		return tool.JSON(q.result, q.pictures...)
	})
}

func (q *survey) reach(ctx context.Context) error {
	found, err := search.Reach(ctx, q.Run, q.SurveyArgs, runtime.GOMAXPROCS(0), q.progress)
	if err != nil {
		return err
	}
	q.result.Merge(tool.Obj("cells_found", found.Cells, "still_growing", found.IsGrowing || ctx.Err() != nil, "slowest", found.Slowest))
	if putPlayers(&q.result, found.Players); found.Picture != nil {
		q.result.Put("drawn_over", found.Backdrop)
		q.pictures = append(q.pictures, found.Picture)
	}
	q.result.Put("frames_tried", found.FramesTried)
	return nil
}

func (q *survey) stuck(ctx context.Context) error {
	found, err := search.Stuck(ctx, q.Run, q.SurveyArgs, runtime.GOMAXPROCS(0), q.progress)
	if err != nil {
		return err
	}
	traps := []tool.Object{}
	for _, trap := range found.Traps {
		about := tool.Obj("values", trap.Values)
		if err := putWay(&about, q.Run, trap.Way, mostTrapSteps, mostTrapSteps); err != nil {
			return err
		}
		about.Merge(tool.Obj("proven", trap.IsProven, "states", trap.States))
		if traps = append(traps, about); trap.Picture != nil {
			q.pictures = append(q.pictures, picture.Enlarged(trap.Picture, q.Scale))
		}
	}
	if q.result.Put("stuck", traps); found.More > 0 {
		q.result.Put("stuck_left_out", found.More)
	}
	q.result.Merge(tool.Obj("states_found", found.States, "states_unchecked", found.Unchecked, "still_growing", found.IsGrowing))
	putPlayers(&q.result, found.Players)
	if q.result.Put("frames_tried", found.FramesTried); found.IsGrowing || found.Unchecked > 0 {
		q.result.Put("incomplete", true)
	}
	return nil
}

func (q *survey) slack(ctx context.Context) error {
	c, err := q.Live(ctx)
	if err == nil {
		err = search.CheckAims(ctx, q.Run, c, q.Aims())
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, q.Duration())
	defer cancel()
	presses, left, err := inquiry.Slack(ctx, q.Run, q.Goal, q.Avoid, q.Buttons, func(done, total int) { q.progress(1000*done, 1000*total) })
	if err == nil || run.IsCutShort(err) {
		q.result.Merge(tool.Obj("presses", append([]inquiry.Press{}, presses...), "most", inquiry.MostSlack))
	}
	if left > 0 {
		q.result.Merge(tool.Obj("presses_left_out", left, "incomplete", true))
	}
	return err
}
