package lockstep

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// gifSeconds is how far back a GIF goes, unless it is told.
const gifSeconds = 30

type saveArgs struct {
	Path     string   `json:"path" required:"true" help:"NAME.replay.json, .gif or .png"`
	Expect   []string `json:"expect" max:"64" help:"expressions whose present values the replay checks"`
	Pictures bool     `json:"pictures" default:"true" help:"check every frame's picture too"`
	From     *int     `json:"from" min:"0" help:"a GIF's first frame" doc:"Default: 30 seconds back."`
	Scale    int      `json:"scale" default:"2" min:"1" max:"4" doc:"A GIF's or a PNG's pixels for each of the game's."`
}

func (b *Backend) saveTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		saveArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "save",
		Description: "Save the play up to this frame as a replay, which TOOL_boot opens and `playhead test` runs, or as a GIF or PNG.",
		Doc: "Returns `{path, frame}`, with `values` for `expect` and `from` for a GIF. The replay of a failed session adds " +
			"`fails_until_fixed: true`. Only a file that Playhead wrote is replaced. See [Replays](replays.md).",
		Destructive: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		path, err := filepath.Abs(call.Path(a.Path))
		if err == nil {
			err = a.check()
		}
		if err == nil {
			err = tool.CheckWritable(path)
		}
		if err != nil {
			return nil, err
		}
		call.ReadOnly = true // as to the game, so that it can be saved while a person plays
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			result := object{{"path", path}, {"frame", s.now.frame}}
			content, err := s.export(ctx, call, a.saveArgs, filepath.Dir(path), &result)
			if err == nil {
				err = tool.WriteFile(path, content)
			}
			if err != nil {
				return nil, err
			}
			return tool.JSON(result)
		})
	}, b.engine.omitUnless(Expressions, "", "expect")...)
}

func (a saveArgs) is(extension string) bool {
	return strings.EqualFold(filepath.Ext(a.Path), extension)
}

func (a saveArgs) check() error {
	switch {
	case !replay.IsName(a.Path) && !a.is(".gif") && !a.is(".png"):
		return tool.BadArguments("path must end in %s, .gif or .png, and %.200q does not", replay.Suffix, a.Path)
	case len(a.Expect) > 0 && !replay.IsName(a.Path):
		return tool.BadArguments("expect is only for a replay; end path in %s, or leave it out", replay.Suffix)
	case a.From != nil && !a.is(".gif"):
		return tool.BadArguments("from is only for a GIF; end path in .gif, or leave it out")
	}
	return nil
}

// export makes the file that a.Path names, for a folder if that is known, and adds to the result.
func (r *run) export(ctx context.Context, call *tool.Call, a saveArgs, folder string, result *object) ([]byte, error) {
	switch {
	case a.is(".png"):
		return tool.EncodePNG(enlargedToFit(r.game.Picture(), a.Scale))
	case a.is(".gif"):
		return r.exportGIF(ctx, call, a, result)
	}
	file, err := r.replayOf(ctx, call, recording{folder, a.Expect, a.Pictures})
	if file == nil || result.note(err) != nil {
		return nil, err
	}
	var values object
	for _, e := range file.Expect {
		values.put(e.Expression, e.Value)
	}
	if values != nil {
		result.put("values", values)
	}
	if file.Error != nil {
		result.put("fails_until_fixed", true)
	}
	return file.Encode()
}

func (r *run) exportGIF(ctx context.Context, call *tool.Call, a saveArgs, result *object) ([]byte, error) {
	from := max(r.now.frame-gifSeconds*r.game.Status().FPS, 0)
	if a.From != nil {
		from = *a.From
	}
	if least := max(r.now.frame-MaxGIFFrames, 0); from < least || from > r.now.frame {
		return nil, tool.BadArguments("from must be from %d to %d, not %d: a GIF ends at this frame, and holds at most %d", least, r.now.frame, from, MaxGIFFrames)
	}
	fork, err := r.fork()
	if err != nil {
		return nil, err
	}
	defer fork.close()
	if err := fork.travel(ctx, r.branch, min(r.branch.placeOf(from), r.now.at)); err != nil {
		return nil, err
	}
	film := GIF{Scale: fittingScale(r.game.Picture(), a.Scale)}
	add := func() {
		film.Add(fork.game.Picture(), fork.game.Status().FPS)
		call.Progress(float64(fork.now.frame-from), float64(r.now.frame-from), "")
	}
	result.put("from", from)
	if err := result.note(fork.eachFrame(ctx, r.now.at, add)); err != nil {
		return nil, err
	}
	if fork.isInsideFrame() {
		add()
	}
	return film.Encode()
}

// fittingScale lowers a scale for a game whose picture is large already.
func fittingScale(picture image.Image, scale int) int {
	return max(min(scale, tool.MaxWidth/picture.Bounds().Dx()), 1)
}

func enlargedToFit(picture image.Image, scale int) image.Image {
	return tool.Enlarge(picture, fittingScale(picture, scale))
}

// baseName is the game's file name without its extensions.
func (r *run) baseName() string {
	name, _, _ := strings.Cut(filepath.Base(r.launch.Path), ".")
	return name
}

// exportAction gives the viewer a file to download.
func (b *Backend) exportAction() *tool.Tool {
	type args struct {
		Kind string `json:"kind" required:"true" enum:"replay,gif"`
	}
	return tool.New(tool.Spec{Name: sdk.ActionExport, ReadOnly: true}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, "", func(s *session) (*tool.Result, error) {
			suffix := map[string]string{"replay": replay.Suffix, "gif": ".gif"}[a.Kind]
			name := fmt.Sprintf("%s-%d%s", s.baseName(), s.now.frame, suffix)
			about := object{{"name", name}}
			content, err := s.export(ctx, call, saveArgs{Path: name, Pictures: true, Scale: 2}, "", &about)
			if err != nil {
				return nil, err
			}
			result, err := tool.JSON(about)
			if err == nil {
				result.Images = [][]byte{content}
			}
			return result, err
		})
	})
}

// keep saves all of an abandoned session's current branch.
func (s *session) keep(ctx context.Context) (path string, err error) {
	if err := s.travel(ctx, s.branch, s.branch.end.at); err != nil {
		return "", fmt.Errorf("going to its last frame: %w", err)
	}
	content, err := s.export(ctx, &tool.Call{}, saveArgs{Path: replay.Suffix, Pictures: true}, "", new(object))
	if err != nil {
		return "", err
	}
	return s.writeToCache(s.id, content)
}

// writeToCache writes a replay into the user's cache folder, under a new name.
func (r *run) writeToCache(label string, content []byte) (path string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%s-%s-%s%s", r.baseName(), time.Now().Format(time.DateOnly), label, replay.Hash(content)[:8], replay.Suffix)
	path = filepath.Join(cache, "playhead", "replays", name)
	return path, tool.WriteFile(path, content)
}
