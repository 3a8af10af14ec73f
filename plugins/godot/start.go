package godot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/plugins/godot/gdscript"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
)

const (
	compatibility = "gl_compatibility"
	// bootTime allows for a game that builds its world, and compiles its shaders, before its first frame.
	bootTime = 2 * time.Minute
	// frameTime allows for a change of scene.
	frameTime = 15 * time.Second
)

// launch is all that one runner starts from.
type launch struct {
	game.Boot
	options *Options
	project *project
	godot   Binary
	imports imported
	display display
	scene   string
	// closeDisplay may be called twice.
	closeDisplay func()
}

func start(ctx context.Context, boot game.Boot) (game.Runner, game.Ran, error) {
	l, err := prepare(ctx, boot)
	if err != nil {
		return nil, game.Ran{}, err
	}
	r, ran, err := bridge.Start(ctx, boot, l.program)
	if err != nil {
		l.closeDisplay()
		return nil, ran, err
	}
	// The first picture compiles shaders. Only here may that outlast a call.
	if boot.IsFirst && !boot.IsCheck {
		if _, err := r.Picture(ctx); err != nil {
			r.Close()
			return nil, ran, err
		}
	}
	return &runner{r, l.project}, ran, nil
}

func prepare(ctx context.Context, boot game.Boot) (l *launch, err error) {
	l = &launch{Boot: boot, options: boot.Options.(*Options)}
	if l.project, err = projectOf(ctx, boot.Path, boot.Files); err != nil {
		return nil, err
	}
	if l.godot, err = Find(ctx); err != nil {
		return nil, err
	}
	if err := l.settleOptions(); err != nil {
		return nil, err
	}
	for _, problem := range l.project.unread {
		boot.Output.NoteOnce("warnings", fmt.Sprint("a file was left out of the run: ", problem))
	}
	if l.options.Draw != drawNone {
		if l.display, err = openDisplay(); err != nil {
			return nil, err
		}
	}
	l.closeDisplay = sync.OnceFunc(l.display.close)
	if l.imports, err = importOf(ctx, l.project, l.godot); err != nil {
		l.closeDisplay()
	}
	return l, err
}

// settleOptions fills in what the run depends on, so that a replay has it.
func (l *launch) settleOptions() (err error) {
	o, p := l.options, l.project
	if (o.Width == 0) != (o.Height == 0) {
		return errors.New("the options width and height go together; give both or neither")
	}
	if o.Version != "" && o.Version != l.godot.Version {
		l.Output.NoteOnce("warnings", fmt.Sprintf("this run was made with Godot %s, and %s is %s, so it may differ", o.Version, l.godot.Path, l.godot.Version))
	}
	o.Version, o.Renderer, o.Locale = cmp.Or(o.Version, l.godot.Version), cmp.Or(o.Renderer, compatibility), cmp.Or(o.Locale, "en")
	if o.Draw = cmp.Or(o.Draw, drawAuto); o.Draw == drawAuto && (p.drawsByHand || o.Renderer != compatibility) {
		o.Draw = drawAll // there, one frame's drawing shows in the next
	}
	scene := o.Scene
	if scene == "" && strings.EqualFold(filepath.Ext(l.Path), ".tscn") {
		scene = game.PathFrom(p.root, l.Path)
	}
	if scene != "" || p.settings.value("application", "run/main_scene") == "" {
		l.scene, err = p.scenePath(scene)
	}
	return err
}

func (l *launch) program(home *child.Folder) (*bridge.Program, error) {
	folder := filepath.Join(home.Path, "project")
	if err := l.writeCopy(folder); err != nil {
		return nil, err
	}
	return &bridge.Program{
		Name: "Godot", Command: l.command(home.Path, folder), Path: folder, Folder: folder, Saves: home.Path,
		Source: l.Files.Under(l.project.root), IgnoresOutput: true, BootTime: bootTime, FrameTime: frameTime, Hear: l.hear, Closed: l.closeDisplay,
		Extra: map[string]any{
			"folder": "res://" + bridgeFolder, "home": filepath.Base(home.Path), "embedded": l.project.embedded, "lacks": l.lacks(),
			"draw": l.options.Draw, "keeps_viewports": l.project.keepsViewports, "owns_display": l.display.isOurs(),
			"details": map[string]any{"godot": l.godot.Version, "renderer": l.options.Renderer, "draw": l.options.Draw},
		},
	}, nil
}

func (l *launch) command(home, folder string) *exec.Cmd {
	o := l.options
	args := []string{"--path", folder, "--no-header", "--fixed-fps", "60", "--audio-driver", "Dummy", "--single-window", "--language", o.Locale}
	switch {
	case o.Draw == drawNone:
		args = append(args, "--headless")
	case l.display.isOurs():
		args = append(args, "--display-driver", "x11")
	default:
		args = append(args, "--position", "-16000,-16000")
	}
	if args = append(args, "--rendering-method", o.Renderer, "--disable-vsync"); o.Width > 0 {
		args = append(args, "--resolution", fmt.Sprintf("%dx%d", o.Width, o.Height))
	}
	if l.scene != "" {
		args = append(args, "--scene", l.scene)
	}
	if len(o.Args) > 0 {
		args = append(append(args, "--"), o.Args...)
	}
	cmd := l.godot.command(home, args...)
	// Two versions of Mesa that share one cache crash each other, and a Godot may bring its own.
	cmd.Env = append(append(cmd.Env, l.display.env...), "MESA_SHADER_CACHE_DIR="+filepath.Join(l.imports.folder, "..", "..", "shaders-"+hashOf(l.godot.Path)))
	return cmd
}

// lacks says why part of the game cannot run, if it cannot.
func (l *launch) lacks() string {
	if l.project.hasCSharp && !l.godot.runsCSharp() {
		return fmt.Sprintf("the project has C#, which %s cannot run, so its nodes run without those scripts; set %s to the .NET build of Godot", l.godot.Path, BinaryVariable)
	}
	return ""
}

// hear does for the bridge what is better done in Go.
func (l *launch) hear(tell string, line json.RawMessage) (any, error) {
	if tell == "request" {
		return l.request(line)
	}
	var snippet gdscript.Snippet
	err := json.Unmarshal(line, &snippet)
	return l.project.scripts.Translate(snippet), err
}
