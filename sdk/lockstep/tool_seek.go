package lockstep

import (
	"context"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// mostListed keeps a session with many branches from filling every result with them.
const mostListed = 50

func (b *Backend) seek(ctx context.Context, call *tool.Call, a verbs.SeekArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		r := session.Reply{PictureArgs: a.PictureArgs}
		if err := session.Note(&r.Extra, moveTo(ctx, s, a.Destination)); err != nil {
			return nil, err
		}
		var all []timeline.Outline
		for _, branch := range s.Branches {
			all = append(all, branch.Outline())
		}
		if len(all) > mostListed {
			r.Extra.Put("branches", slices.Delete(all, 1, len(all)-mostListed+1))
			r.Extra.Put("truncated", len(all)-mostListed)
		} else if len(all) > 1 {
			r.Extra.Put("branches", all)
		}
		return s.Answer(ctx, r)
	})
}

func moveTo(ctx context.Context, s *session.Session, a verbs.Destination) error {
	to := s.Branch
	if a.Branch != nil {
		if *a.Branch >= len(s.Branches) {
			return tool.BadArguments("branch must be from 0 to %d, not %d", len(s.Branches)-1, *a.Branch)
		}
		to = s.Branches[*a.Branch]
	}
	frame := to.End.Frame
	if a.Frame != nil {
		if frame = *a.Frame; frame < 0 {
			frame += s.Now.Frame
		}
		if frame < 0 || frame > to.End.Frame {
			return tool.BadArguments("frame %d has not been played: branch %d has frames 0 to %d, and this is frame %d",
				*a.Frame, to.ID, to.End.Frame, s.Now.Frame)
		}
	}
	s.ShowInput(game.Input{})
	return s.Seek(ctx, to, to.PlaceOf(frame))
}
