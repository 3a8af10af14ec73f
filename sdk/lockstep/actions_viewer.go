package lockstep

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/playback"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// The actions with which a viewer moves through a session's past and asks about it.
const (
	actionTimeline   = pluginpb.ActionTimeline
	actionSeek       = "seek"
	actionForward    = "forward"
	actionPause      = "pause"
	actionScan       = "scan"
	actionFindings   = "findings"
	actionFollow     = "follow"
	actionSource     = "source"
	actionVariables  = "variables"
	actionWhy        = "why"
	actionExplain    = "explain"
	actionBreakpoint = "breakpoint"
	actionMove       = "move"
)

// actionsFor returns those that a game offers.
func actionsFor(can *game.Abilities) []string {
	actions := []string{actionTimeline, actionSeek, actionForward, actionPause, actionScan, actionFindings, actionFollow, actionSource, sdk.ActionExport}
	if can.Has(game.Expressions) {
		actions = append(actions, actionVariables)
	}
	if can.Has(game.Writes) {
		actions = append(actions, actionWhy, actionExplain)
	}
	if can.Has(game.Breakpoints) {
		actions = append(actions, actionBreakpoint, actionMove)
	}
	return actions
}

// errTakesLonger is for a person whose request outlasted its time.
var errTakesLonger = errors.New("that takes longer than one try; try again, and it goes on from where it is")

// sessionAction declares an action that works on its session.
func sessionAction[A any](b *Backend, spec tool.Spec, work func(context.Context, *session.Session, A) (*tool.Result, error)) *tool.Tool {
	return tool.New(spec, func(ctx context.Context, call *tool.Call, a A) (*tool.Result, error) {
		result, err := b.do(ctx, call, "", func(s *session.Session) (*tool.Result, error) { return work(ctx, s, a) })
		if run.IsCutShort(err) {
			err = errTakesLonger
		}
		return result, reword(err, verbs.About{}, verbs.Generic)
	})
}

// movingAction declares an action by which a person moves a session. It returns the outline.
func movingAction[A any](b *Backend, name string, move func(context.Context, *session.Session, A) error) *tool.Tool {
	return sessionAction(b, tool.Spec{Name: name}, func(ctx context.Context, s *session.Session, a A) (*tool.Result, error) {
		branch, now := s.Branch, s.Now
		err := move(ctx, s, a)
		_, _ = s.CatchUp(ctx) // the next call goes on with that
		if err == nil || s.Branch != branch || s.Now != now {
			s.Publish(ctx)
			s.NoteMovedByPerson()
		}
		if err != nil {
			return nil, err
		}
		return outline(ctx, s, struct{}{})
	})
}

// whole is [tool.JSON] for a page, which has room for more than an agent does.
func whole(result tool.Object, pictures ...image.Image) (*tool.Result, error) {
	text, err := result.MarshalJSON()
	if err != nil {
		return nil, err
	}
	answer, err := tool.JSON(tool.Object{}, pictures...)
	if err == nil {
		answer.Text = strings.ToValidUTF8(string(text), "\uFFFD")
	}
	return answer, err
}

func (b *Backend) timelineActions() []*tool.Tool {
	type forwardArgs struct {
		Frames int `json:"frames" default:"1" min:"1" max:"600"`
		// Recorded keeps it from playing a new frame.
		Recorded bool `json:"recorded"`
	}
	type scanArgs struct {
		Branch int      `json:"branch" min:"0"`
		From   int      `json:"from" min:"0"`
		Paths  []string `json:"paths" max:"8"`
	}
	return []*tool.Tool{
		sessionAction(b, tool.Spec{Name: actionTimeline, ReadOnly: true}, outline),
		movingAction(b, actionSeek, moveTo),
		movingAction(b, actionForward, func(ctx context.Context, s *session.Session, a forwardArgs) error {
			if a.Recorded && !s.IsInThePast() {
				return nil
			}
			return s.Forward(ctx, a.Frames)
		}),
		movingAction(b, actionFollow, func(ctx context.Context, s *session.Session, _ struct{}) error { return s.FollowSearch(ctx) }),
		sessionAction(b, tool.Spec{Name: actionFindings, ReadOnly: true}, findings),
		sessionAction(b, tool.Spec{Name: actionScan, ReadOnly: true}, func(ctx context.Context, s *session.Session, a scanArgs) (*tool.Result, error) {
			if err := checkPaths(a.Paths...); err != nil {
				return nil, err
			}
			if a.Branch >= len(s.Branches) || a.From > s.Branches[a.Branch].End.Frame {
				return nil, tool.BadArguments("frame %d of branch %d has not been played", a.From, a.Branch)
			}
			scanned, err := inquiry.Scan(ctx, s.Run, s.Branches[a.Branch], a.From, a.Paths)
			if err != nil {
				return nil, err
			}
			result := tool.Obj("run", s.RunID)
			result.Merge(scanned)
			return whole(result)
		}),
		// It must not wait for the step that it is to stop.
		tool.New(tool.Spec{Name: actionPause}, func(_ context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
			open, err := b.sessions.Find(call, "")
			if err == nil {
				open.Pause()
			}
			return nil, err
		}),
	}
}

// outline is a timeline as a scrubber draws it, and how the session stands on it.
func outline(_ context.Context, s *session.Session, _ struct{}) (*tool.Result, error) {
	type lane struct {
		timeline.Outline
		// Person holds the branch's own frames that a person played.
		Person []timeline.Frames `json:"person"`
	}
	var lanes []lane
	for _, branch := range s.Branches {
		lanes = append(lanes, lane{branch.Outline(), branch.PlayedByPerson()})
	}
	status := game.Status{State: game.Loading}
	if c := s.Current(); c != nil {
		status = c.Status
	}
	drift := s.TakeDrift()
	s.NoteDrift(drift) // the agent has yet to hear of it
	return whole(tool.Obj(
		"frame", s.Now.Frame, "branch", s.Branch.ID, "branches", lanes, "run", s.RunID, "state", status.State, "fps", status.Rate(),
		"carries_on", status.CarriesOn, "breakpoints", append([]game.Breakpoint{}, s.Breakpoints...), "findings", s.Findings.Count, "drift", drift,
	))
}

// findings gives the last search and the last survey. The search's picture, if it has one, comes first.
func findings(_ context.Context, s *session.Session, _ struct{}) (*tool.Result, error) {
	var result tool.Object
	var pictures []image.Image
	if found := s.Findings.Search; found != nil {
		if found.Picture != nil {
			pictures = append(pictures, found.Picture)
		}
		result.Put("search", tool.Obj(
			"goal", found.Goal, "found", found.IsFound, "frame", found.From.Frame, "branch", found.Branch.ID,
			"way", append([]inquiry.Held{}, inquiry.HeldIn(slices.Values(found.Way), found.From.Frame)...), "frames", found.Frames(), "pictures", len(pictures),
		))
	}
	if found := s.Findings.Survey; found != nil {
		pictures = append(pictures, found.Pictures...)
		result.Put("survey", tool.Obj("frame", found.Frame, "answer", found.Answer))
	}
	return whole(result, pictures...)
}

// exportAction gives the viewer a file to download.
func (b *Backend) exportAction() *tool.Tool {
	type args struct {
		Kind string `json:"kind" required:"true" enum:"replay,gif"`
	}
	return tool.New(tool.Spec{Name: sdk.ActionExport, ReadOnly: true}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, "", func(s *session.Session) (*tool.Result, error) {
			suffix := map[string]string{"replay": replay.Suffix, "gif": ".gif"}[a.Kind]
			name := fmt.Sprintf("%s-%d%s", playback.BaseName(s.Run), s.Now.Frame, suffix)
			x := export{Session: s, FileArgs: verbs.FileArgs{Path: name}, progress: progressOf(call), result: tool.Obj("name", name)}
			content, err := x.content(ctx)
			if run.IsCutShort(err) {
				err = errTakesLonger
			}
			if err != nil {
				return nil, reword(err, verbs.Save.About, verbs.Generic)
			}
			result, err := tool.JSON(x.result)
			if err == nil {
				result.Images = [][]byte{content}
			}
			return result, err
		})
	})
}
