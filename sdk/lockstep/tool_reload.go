package lockstep

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

func (b *Backend) reload(ctx context.Context, call *tool.Call, a verbs.SessionPictureArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		goal := goalOfReload(s)
		compare := func() *inquiry.Comparison {
			return session.Resume(s, goal, func() *inquiry.Comparison { return inquiry.NewComparison(s.Run, goal) })
		}
		c := compare()
		if c.Frame() > 0 && c.Edited.Files.ChangedOnDisk() { // it has been edited again
			s.DropUnfinished()
			c = compare()
		}
		err := c.Run(ctx, progressOf(call))
		unchanged := tool.Obj("session_id", s.ID, "frame", s.Now.Frame, "state", s.State(), "reloaded", false)
		if run.IsCutShort(err) {
			unchanged.Merge(tool.Obj("incomplete", true, "compared_to", c.Frame(), "next", "call it again to go on"))
			return tool.Failure(unchanged)
		}
		defer s.DropUnfinished()
		if err != nil {
			return nil, err
		}
		if c.Failure != nil && c.Failure.Error != nil && c.Failure.Error.Unbuilt {
			unchanged.Put("error", c.Failure.Error)
			return tool.Failure(unchanged)
		}
		reply := reportOf(c, a.PictureArgs)
		if s.HasFailed(s.Branch) {
			reply.Extra.Put("error_gone", c.Failure == nil)
		}
		s.Replace(c.Keep(goal))
		if s.Shortfall = nil; s.Now.At < goal {
			s.Shortfall = &session.Shortfall{Branch: s.Branch.ID, Stop: s.Now.At, Goal: goal}
		}
		if c.Failure != nil && c.Failure.Frame > s.Now.Frame {
			reply.Extra.Put("error_ahead", c.Failure)
		} else if c.Failure != nil && c.Failure.Frame < s.Now.Frame { // the game carried on
			reply.Extra.Put("error_behind", c.Failure)
		}
		return s.Answer(ctx, reply)
	})
}

// goalOfReload returns where the session is to be afterwards. If its game stopped short, that is where it
// was going.
func goalOfReload(s *session.Session) int {
	switch short, state := s.Shortfall, s.State(); {
	case short != nil && short.Branch == s.Branch.ID && short.Stop == s.Now.At:
		return short.Goal
	case (state == game.Failed || state == game.Ended) && !s.Current().Status.CanGoOn():
		return s.Branch.End.At
	}
	return s.Now.At
}

func reportOf(c *inquiry.Comparison, picture verbs.PictureArgs) session.Reply {
	r := session.Reply{
		PictureArgs: picture,
		Extra:       tool.Obj("diverged_at", c.DivergedAt, "differences", c.Differences, "picture_diverged_at", c.PictureDivergedAt),
	}
	if r.Screenshot && c.Pictures != nil {
		r.More = c.Pictures
		r.Extra.Put("pictures", []string{"now", "before", "after", "difference"})
	}
	return r
}
