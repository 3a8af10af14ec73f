package lockstep

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The actions with which a viewer moves through a session's past and asks about it.
const (
	actionTimeline = pluginpb.ActionTimeline
	actionSeek     = "seek"
	actionExplain  = "explain"
)

func (b *Backend) pastActions() []*tool.Tool {
	type pixel struct {
		X int `json:"x" required:"true"`
		Y int `json:"y" required:"true"`
	}
	return []*tool.Tool{
		tool.New(tool.Spec{Name: actionTimeline, ReadOnly: true}, func(ctx context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
			return b.do(ctx, call, "", func(s *session) (*tool.Result, error) { return tool.JSON(s.outline()) })
		}),
		tool.New(tool.Spec{Name: actionSeek}, func(ctx context.Context, call *tool.Call, a seekArgs) (*tool.Result, error) {
			return b.do(ctx, call, "", func(s *session) (*tool.Result, error) {
				if err := s.seek(ctx, a); err != nil {
					return nil, err
				}
				s.soughtByPerson = object{{"frame", s.now.frame}, {"branch", s.branch.id}}
				return tool.JSON(s.outline())
			})
		}),
		tool.New(tool.Spec{Name: actionExplain, ReadOnly: true}, func(ctx context.Context, call *tool.Call, a pixel) (*tool.Result, error) {
			return b.why(ctx, call, "", whyArgs{Pixel: []int{a.X, a.Y}, Limit: 5})
		}),
	}
}

// pastActionsOf returns the names of those that a game can serve.
func pastActionsOf(game Game) []string {
	if _, ok := game.(WriteFinder); ok {
		return []string{actionTimeline, actionSeek, actionExplain}
	}
	return []string{actionTimeline, actionSeek}
}

// outline is a timeline as a scrubber draws it.
func (t *timeline) outline() object {
	type lane struct {
		branchInfo
		// Person holds the branch's own frames that a person played.
		Person []frameRange `json:"person"`
	}
	var lanes []lane
	for i, info := range t.listBranches() {
		played := []frameRange{}
		for _, s := range t.branches[i].spans {
			if last := len(played) - 1; s.Person && last >= 0 && played[last].To == s.start.frame {
				played[last].To += s.Frames
			} else if s.Person {
				played = append(played, frameRange{s.start.frame + 1, s.start.frame + s.Frames})
			}
		}
		lanes = append(lanes, lane{info, played})
	}
	return object{{"frame", t.now.frame}, {"branch", t.branch.id}, {"branches", lanes}}
}
