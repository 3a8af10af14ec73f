package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// longestSource is the bytes of the largest file that a page is sent.
const longestSource = 4 << 20

// pathForm is a variable, as an engine lists it, and then fields and items. An expression can do all that the
// user can on some engines, and the viewer's link must not.
var pathForm = func() *regexp.Regexp {
	const name, quoted = `[\w$\x{80}-\x{10FFFF}]+`, `"[^"\\\n]*"`
	return regexp.MustCompile(`^(?:[$%][\w/]+|[$%]` + quoted + `|\$\w+\((?:\w+|` + quoted + `)\)|` + name + `)(?:\.` + name + `|\[-?[\d.]+\]|\[` + quoted + `\])*$`)
}()

func checkPaths(paths ...string) error {
	for _, path := range paths {
		if !pathForm.MatchString(path) {
			return fmt.Errorf("%.100q is not a path, such as player.x or items[1], and the viewer runs no code", path)
		}
	}
	return nil
}

func (b *Backend) debuggerActions() []*tool.Tool {
	type pixel struct {
		X int `json:"x" required:"true"`
		Y int `json:"y" required:"true"`
		// Frame is that of the picture in which it was chosen.
		Frame *int `json:"frame"`
	}
	type value struct {
		Path string `json:"path" required:"true"`
	}
	type motion struct {
		Motion string `json:"motion" required:"true" enum:"continue,next,into,out"`
	}
	const writesShown = 5
	return []*tool.Tool{
		sessionAction(b, tool.Spec{Name: actionSource, ReadOnly: true}, wholeSource),
		sessionAction(b, tool.Spec{Name: actionVariables, ReadOnly: true}, variables),
		sessionAction(b, tool.Spec{Name: actionBreakpoint}, changeBreakpoint),
		movingAction(b, actionMove, func(ctx context.Context, s *session.Session, a motion) error {
			return s.MoveForPerson(ctx, game.Motion(a.Motion))
		}),
		tool.New(tool.Spec{Name: actionWhy, ReadOnly: true}, func(ctx context.Context, call *tool.Call, a value) (*tool.Result, error) {
			if err := checkPaths(a.Path); err != nil {
				return nil, err
			}
			return b.why(ctx, call, verbs.WhyArgs{WhyQuestion: verbs.WhyQuestion{Value: a.Path, Limit: writesShown, ChangesOnly: true}})
		}),
		tool.New(tool.Spec{Name: actionExplain, ReadOnly: true}, func(ctx context.Context, call *tool.Call, a pixel) (*tool.Result, error) {
			return b.askPast(ctx, call, "", game.Writes, func(s *session.Session, result *pastAnswer) error {
				if a.Frame != nil && *a.Frame != s.Now.Frame {
					return fmt.Errorf("the picture is of frame %d, and the game has moved on to frame %d", *a.Frame, s.Now.Frame)
				}
				return b.findWrites(ctx, call, s, verbs.WhyQuestion{Pixel: []int{a.X, a.Y}, Limit: writesShown}, result)
			})
		}),
	}
}

type sourceRequest struct {
	File string `json:"file"`
}

// wholeSource gives one file's text or, without a name, the size of each.
func wholeSource(ctx context.Context, s *session.Session, a sourceRequest) (*tool.Result, error) {
	all, err := sourcesOf(ctx, s)
	if err != nil {
		return nil, err
	}
	if a.File == "" {
		sizes := map[string]int{}
		for name, text := range all {
			sizes[name] = len(text)
		}
		return whole(tool.Obj("sizes", sizes))
	}
	switch text, ok := all[a.File]; {
	case !ok:
		return nil, fmt.Errorf("the game has read no file %.100q", a.File)
	case len(text) > longestSource:
		return nil, fmt.Errorf("%s has %d MB, and the viewer shows files of up to %d", a.File, len(text)>>20, longestSource>>20)
	}
	return whole(tool.Obj("text", strings.Join(all.lines(a.File), "\n")))
}

type variablesRequest struct {
	// Open are the paths whose contents are wanted.
	Open []string `json:"open" max:"256"`
}

// variables gives the game's variables, one level of each that is open, and where it is paused or has failed.
func variables(ctx context.Context, s *session.Session, a variablesRequest) (*tool.Result, error) {
	c, err := liveWith(ctx, s, game.Expressions)
	if err != nil {
		return nil, err
	}
	first := 1
	if s.Engine.CountsFromZero {
		first = 0
	}
	result := tool.Obj("frame", s.Now.Frame, "first_item", first, "error", c.Status.Error)
	if c.Can.Variables != nil {
		listed, err := run.Ask(ctx, c, func(ctx context.Context) (json.RawMessage, error) { return c.Can.Variables(ctx, 0) })
		if err != nil && !game.IsRefusal(err) {
			return nil, err
		}
		result.Put("variables", listed)
	}
	if c.Can.Position != nil && (c.Status.State == game.Break || c.Status.State == game.Failed) {
		at, err := run.Ask(ctx, c, c.Can.Position)
		if err != nil {
			return nil, err
		}
		result.Put("at", at)
	}
	var paths []string
	for _, path := range a.Open {
		if checkPaths(path) == nil { // the rest stay as they are listed
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		values, err := c.Evaluate(ctx, game.Question{Expressions: paths, Depth: 1})
		if err != nil {
			return nil, err
		}
		result.Put("open", run.Named(paths, values))
	}
	return whole(result)
}

type breakpointRequest struct {
	At      string `json:"at"`
	OnWrite string `json:"on_write"`
	Clear   bool   `json:"clear"`
}

func changeBreakpoint(ctx context.Context, s *session.Session, a breakpointRequest) (_ *tool.Result, err error) {
	point := game.Breakpoint{At: a.At, OnWrite: a.OnWrite}
	switch {
	case a.Clear:
		err = s.RemoveBreakpoint(point)
	case a.OnWrite != "":
		if err = checkPaths(a.OnWrite); err == nil {
			err = s.AddBreakpoint(ctx, point)
		}
	case !lineForm.MatchString(a.At):
		err = fmt.Errorf("at is %.100q; give file:line", a.At)
	default:
		err = addOnLine(ctx, s, a.At)
	}
	if err != nil {
		return nil, err
	}
	s.NoteBreakpointsByPerson()
	s.Publish(ctx)
	return outline(ctx, s, struct{}{})
}

var lineForm = regexp.MustCompile(`^[^\n]+:\d+$`)

// addOnLine takes a file as the source is listed. An engine may know it by only the end of that, as when the
// listing has a URL, or a way up from a scene's folder.
func addOnLine(ctx context.Context, s *session.Session, at string) error {
	first := s.AddBreakpoint(ctx, game.Breakpoint{At: at})
	for err := first; err != nil; err = s.AddBreakpoint(ctx, game.Breakpoint{At: at}) {
		var hasFolder bool
		if _, at, hasFolder = strings.Cut(at, "/"); !hasFolder {
			return first
		}
	}
	return nil
}
