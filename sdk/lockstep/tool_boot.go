package lockstep

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/playback"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// chosenSeeds is the range of the seeds that are chosen for a caller. Small ones are easy to quote.
const chosenSeeds = 1 << 15

// optionsOf returns the engine's boot arguments, however a tool took them.
func (b *Backend) optionsOf(args verbs.GameArgs) (any, error) {
	if args.Backend != "" && args.Backend != b.engine.Name {
		return nil, tool.BadArguments("backend is %.40q, but this tool is %s's", args.Backend, b.engine.Name)
	}
	if args.Inline != nil {
		return args.Inline, nil
	}
	options, err := run.ParseOptions(b.engine, args.Options)
	if err != nil {
		return nil, tool.BadArguments("options of %s: %s", b.engine.Name, strings.TrimPrefix(err.Error(), "bad arguments: "))
	}
	return options, nil
}

// newRun returns a run, dated now, that has yet to boot.
func (b *Backend) newRun(call *tool.Call, args verbs.GameArgs, seed int) (_ *run.Run, err error) {
	if strings.TrimSpace(args.Path) == "" {
		return nil, tool.BadArguments("%s is empty: give the path of a %s", b.pathArgument(call), b.wordsOf(call).Noun)
	}
	launch := game.Launch{Path: b.engine.Samples[args.Path].FileName, Seed: seed, Date: time.Now().Truncate(time.Second)}
	switch launch.Options, err = b.optionsOf(args); {
	case err != nil || launch.Path != "":
	case game.IsURL(args.Path):
		launch.Path, err = args.Path, playback.CheckURL(args.Path)
	default:
		launch.Path, err = filepath.Abs(call.Path(args.Path))
	}
	if err != nil {
		return nil, err
	}
	return b.pool.New(b.engine, launch, b.engine.NewFiles(launch.Path), timeline.New()), nil
}

// openReplay returns a replay's game, which has yet to boot. Options that the caller chose replace the replay's.
func (b *Backend) openReplay(call *tool.Call, args verbs.GameArgs, seed *int32) (*playback.Playback, error) {
	options, err := b.optionsOf(args)
	if err != nil {
		return nil, err
	}
	chosen := run.ChosenOptions(b.engine, options)
	maps.Copy(chosen, run.OptionsByName(args.Options)) // one that is named counts, even at its default
	p, err := playback.Open(b.pool, b.engine, call.Path(args.Path), chosen)
	if err == nil && seed != nil && *seed != p.File.Seed {
		p.Run.Close()
		return nil, tool.BadArguments("seed is %d, but this replay has the seed %d; leave it out", *seed, p.File.Seed)
	}
	return p, err
}

// isLoading reports whether work was cut short by its time alone, so that it is still wanted.
func isLoading(ctx context.Context, err error) bool {
	return run.IsCutShort(err) && errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// start boots a game or a replay, and returns what the result adds. The run may still be loading.
func (b *Backend) start(ctx context.Context, call *tool.Call, a verbs.BootArgs) (r *run.Run, more tool.Object, err error) {
	if replay.IsName(a.Path) {
		p, err := b.openReplay(call, a.GameArgs, a.Seed)
		if err != nil {
			return nil, nil, err
		}
		r = p.Run
		r.Begin(game.Probe{})
		if err = p.Lay(ctx); err == nil {
			err = p.Play(ctx, game.Probe{}, progressOf(call))
		}
		if err == nil {
			return r, tool.Obj("replay", tool.Obj("changed_files", p.ChangedFiles(), "differences", p.Differences)), nil
		} else if !isLoading(ctx, err) {
			r.Close()
			return nil, nil, err
		}
		p.LayRest()
		return r, tool.Obj("incomplete", true, "replay", tool.Obj("checked", false)), nil
	}
	if r, err = b.newRun(call, a.GameArgs, int(*cmp.Or(a.Seed, new(rand.Int32N(chosenSeeds))))); err != nil {
		return nil, nil, err
	}
	r.Begin(game.Probe{})
	if _, err := r.Live(ctx); err != nil && !isLoading(ctx, err) {
		r.Close()
		return nil, nil, err
	}
	return r, nil, nil
}

func (b *Backend) boot(ctx context.Context, call *tool.Call, a verbs.BootArgs) (*tool.Result, error) {
	defer b.pool.Busy()()
	r, more, err := b.start(ctx, call, a)
	if err != nil {
		return nil, err
	}
	can := game.Abilities{Features: b.engine.Features, Buttons: b.engine.Buttons}
	if c := r.Current(); c != nil {
		can = c.Can
	}
	open, err := b.sessions.Open(call, sdk.SessionInfo{
		Title: filepath.Base(r.Launch.Path), Buttons: can.Buttons, MapsKeys: b.engine.MapsKeys, Actions: actionsFor(&can),
		Keyboard: can.Has(game.Keyboard), Pointer: can.Has(game.Mouse), Typing: can.Has(game.Typing), Sound: can.Has(game.Audio),
	}, session.New(r))
	if err != nil {
		r.Close()
		return nil, err
	}
	// The session is open now, so the caller must learn its id even if the time is up.
	limit, isLimited := ctx.Deadline()
	ctx = context.WithoutCancel(ctx)
	return b.do(ctx, call, open.ID, func(s *session.Session) (*tool.Result, error) {
		ctx := ctx
		if isLimited { // a slow picture must not outlast the host's patience
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, limit)
			defer cancel()
		}
		result, err := b.answerBoot(ctx, call, s, a.PictureArgs, more)
		if err != nil { // a boot that failed only now
			s.Transcript.Add("warnings", err.Error(), false)
			return s.Loading(more)
		}
		return result, nil
	})
}

// answerBoot is the answer for a session that has just booted.
func (b *Backend) answerBoot(ctx context.Context, call *tool.Call, s *session.Session, picture verbs.PictureArgs, more tool.Object) (*tool.Result, error) {
	extra := tool.Obj("seed", s.Launch.Seed)
	c, _ := s.CatchUp(ctx) // the answer finds the same
	if c != nil {
		extra.Merge(c.Status.Details)
	}
	if isGeneric(call) || b.engine.Noun == "" {
		extra.Merge(b.introduce(ctx, c))
	}
	extra.Merge(more)
	return s.Answer(ctx, session.Reply{PictureArgs: picture, Extra: extra})
}

// introduce says what a client that knows no engine needs to know of this game. c is nil while it loads.
func (b *Backend) introduce(ctx context.Context, c *run.Cursor) tool.Object {
	about := tool.Obj("backend", b.engine.Name)
	if c != nil {
		if size := c.Can.Size; size.X > 0 {
			about.Merge(tool.Obj("width", size.X, "height", size.Y))
		} else if shown, err := c.Picture(ctx); err == nil { // the answer deals with an engine that broke
			about.Merge(tool.Obj("width", shown.Bounds().Dx(), "height", shown.Bounds().Dy()))
		}
		can := []string{}
		for _, verb := range verbs.Abouts() {
			if c.Can.Has(verb.Needs) && (verb.Name != verbs.Call.Name || len(b.own) > 0) {
				can = append(can, verb.Name)
			}
		}
		about.Merge(tool.Obj("buttons", append([]string{}, c.Can.Buttons...), "inputs", c.Controls.Arguments(), "can", can))
		if len(c.Can.Views) > 0 {
			about.Put("views", c.Can.Views)
		}
	}
	if about.Put("language", b.engine.Language); len(b.own) > 0 {
		about.Put("tools", b.ownNames())
	}
	about.Put("help", b.engine.Instructions)
	return about
}

// openAction boots a game for a person, with the default options.
func (b *Backend) openAction() *tool.Tool {
	type args struct {
		Path string `json:"path" required:"true"`
	}
	return tool.New(tool.Spec{Name: sdk.ActionOpen}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.boot(ctx, call, verbs.BootArgs{GameArgs: verbs.GameArgs{Path: a.Path}})
	})
}

func (b *Backend) reset(ctx context.Context, call *tool.Call, a verbs.SessionPictureArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		r := s.Afresh()
		r.Begin(game.Probe{Breakpoints: s.Breakpoints})
		if _, err := r.Live(ctx); err != nil && !isLoading(ctx, err) {
			r.Close()
			if run.IsCutShort(err) {
				err = errors.New("it was cancelled, and the session is as it was")
			}
			return nil, err
		}
		s.Replace(r)
		s.Shortfall = nil
		s.TakeDrift() // that was the old run's
		s.ShowInput(game.Input{})
		return b.answerBoot(ctx, call, s, a.PictureArgs, nil)
	})
}
