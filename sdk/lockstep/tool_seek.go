package lockstep

import (
	"context"
	"errors"
	"slices"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// mostListed keeps a session with many branches from filling every result with them.
const mostListed = 50

type seekArgs struct {
	Frame  *int `json:"frame" help:"negative counts back" doc:"Default: the branch's last."`
	Branch *int `json:"branch" min:"0" doc:"Default: the current one."`
}

func (b *Backend) seekTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		seekArgs
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "seek",
		Description: "Go to any frame played. Stepping from the past starts a branch; nothing is lost.",
		Doc: "Returns the status, with `branches: [{branch, parent, from, to}]` once there are several: at most 50, the first and the newest. " +
			"The edits made at a frame are part of it.",
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			r := reply{pictureArgs: a.pictureArgs}
			if err := r.extra.note(s.seek(ctx, a.seekArgs)); err != nil {
				return nil, err
			}
			if all := s.listBranches(); len(all) > mostListed {
				r.extra.put("branches", slices.Delete(all, 1, len(all)-mostListed+1))
				r.extra.put("truncated", len(all)-mostListed)
			} else if len(all) > 1 {
				r.extra.put("branches", all)
			}
			return s.answer(r)
		})
	})
}

func (s *session) seek(ctx context.Context, a seekArgs) error {
	to := s.branch
	if a.Branch != nil {
		if *a.Branch >= len(s.branches) {
			return tool.BadArguments("branch must be from 0 to %d, not %d", len(s.branches)-1, *a.Branch)
		}
		to = s.branches[*a.Branch]
	}
	frame := to.end.frame
	if a.Frame != nil {
		if frame = *a.Frame; frame < 0 {
			frame += s.now.frame
		}
		if frame < 0 || frame > to.end.frame {
			return tool.BadArguments("frame %d has not been played: branch %d has frames 0 to %d, and this is frame %d",
				*a.Frame, to.id, to.end.frame, s.now.frame)
		}
	}
	defer s.publish()
	s.showInput(step{})
	return s.travel(ctx, to, to.placeOf(frame))
}

// note marks a result as incomplete when work ran out of time or was cancelled, and returns any other
// error.
func (o *object) note(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		o.put("incomplete", true)
		return nil
	}
	return err
}

// branchInfo gives a branch's own frames: those after From, up to To.
type branchInfo struct {
	Branch int  `json:"branch"`
	Parent *int `json:"parent,omitempty"`
	From   int  `json:"from"`
	To     int  `json:"to"`
}

func (t *timeline) listBranches() []branchInfo {
	list := make([]branchInfo, len(t.branches))
	for i, b := range t.branches {
		if list[i] = (branchInfo{Branch: b.id, From: b.fork.frame, To: b.end.frame}); b.parent != nil {
			list[i].Parent = &b.parent.id
		}
	}
	return list
}
