package lockstep

import (
	"context"
	"errors"
	"fmt"

	"github.com/playhead-dev/playhead/sdk"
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
	actionTimeline = pluginpb.ActionTimeline
	actionSeek     = "seek"
	actionExplain  = "explain"
)

// errTakesLonger is for a person whose request outlasted its time.
var errTakesLonger = errors.New("that takes longer than one try; try again, and it goes on from where it is")

func (b *Backend) pastActions() []*tool.Tool {
	type pixel struct {
		X int `json:"x" required:"true"`
		Y int `json:"y" required:"true"`
	}
	return []*tool.Tool{
		tool.New(tool.Spec{Name: actionTimeline, ReadOnly: true}, func(ctx context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
			return b.do(ctx, call, "", outline)
		}),
		tool.New(tool.Spec{Name: actionSeek}, func(ctx context.Context, call *tool.Call, a verbs.Destination) (*tool.Result, error) {
			return b.do(ctx, call, "", func(s *session.Session) (*tool.Result, error) {
				err := moveTo(ctx, s, a)
				if _, _ = s.CatchUp(ctx); run.IsCutShort(err) { // the next call goes on with that
					return nil, errTakesLonger
				} else if err != nil {
					return nil, err
				}
				s.Publish(ctx)
				s.NoteSoughtByPerson()
				return outline(s)
			})
		}),
		tool.New(tool.Spec{Name: actionExplain, ReadOnly: true}, func(ctx context.Context, call *tool.Call, a pixel) (*tool.Result, error) {
			return b.why(ctx, call, verbs.WhyArgs{WhyQuestion: verbs.WhyQuestion{Pixel: []int{a.X, a.Y}, Limit: 5}})
		}),
	}
}

// outline is a timeline as a scrubber draws it.
func outline(s *session.Session) (*tool.Result, error) {
	type lane struct {
		timeline.Outline
		// Person holds the branch's own frames that a person played.
		Person []timeline.Frames `json:"person"`
	}
	var lanes []lane
	for _, branch := range s.Branches {
		lanes = append(lanes, lane{branch.Outline(), branch.PlayedByPerson()})
	}
	return tool.JSON(tool.Obj("frame", s.Now.Frame, "branch", s.Branch.ID, "branches", lanes))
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
