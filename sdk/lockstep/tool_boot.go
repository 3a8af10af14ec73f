package lockstep

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// chosenSeeds is the range of the seeds that are chosen for a caller. Small ones are easy to quote.
const chosenSeeds = 1 << 15

// boot starts a run from a tool's arguments.
func (b *Backend) boot(call *tool.Call, args gameArgs, seed int) (*run, error) {
	launch, err := b.engine.newLaunch(call, args, seed)
	if err != nil {
		return nil, err
	}
	return b.start(launch)
}

// start boots a launch from its files as they are now.
func (b *Backend) start(launch Launch) (*run, error) {
	return b.engine.startRun(launch, b.engine.newFiles(launch.Path), newTimeline(), b.snapshots)
}

// answerBoot is answer for a session that has just booted.
func (s *session) answerBoot(picture pictureArgs, more ...member) (*tool.Result, error) {
	s.publish()
	extra := object{{"seed", s.launch.Seed}}
	extra.splice(s.game.Status().Details)
	return s.answer(reply{pictureArgs: picture, extra: append(extra, more...)})
}

func (b *Backend) bootTool() *tool.Tool {
	type args struct {
		gameArgs
		Seed *int32 `json:"seed" doc:"Seeds the game's random numbers. Default: one is chosen, and returned."`
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "boot",
		Description: "Start a GAME in a new session, paused at frame 0.",
		Doc: "Returns the status, with `seed`. A GAME with an error in its code still opens a session, so that `TOOL_reset` can try it again. " +
			"A [replay file](replays.md) opens at its last frame, with all its history, and adds `replay: {changed_files, differences}`.",
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.open(ctx, call, a.gameArgs, a.Seed, a.pictureArgs)
	}, b.engine.gameRefinements(true)...)
}

// openAction boots a game for a person, with the default options.
func (b *Backend) openAction() *tool.Tool {
	type args struct {
		Path string `json:"path" required:"true"`
	}
	return tool.New(tool.Spec{Name: sdk.ActionOpen}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		options, err := b.engine.defaultOptions()
		if err != nil {
			return nil, err
		}
		return b.open(ctx, call, gameArgs{a.Path, options}, nil, pictureArgs{})
	})
}

// open boots a game or a replay in a new session.
func (b *Backend) open(ctx context.Context, call *tool.Call, args gameArgs, seed *int32, picture pictureArgs) (_ *tool.Result, err error) {
	var r *run
	var more object
	if replay.IsName(args.Path) {
		r, more, err = b.bootReplay(ctx, call, args, seed)
	} else {
		r, err = b.boot(call, args, int(*cmp.Or(seed, new(rand.Int32N(chosenSeeds)))))
	}
	if err != nil {
		return nil, err
	}
	s := &session{run: r}
	s.summary.Store(&summary{r.launch.Path, r.now.frame, r.game.Status().State})
	open, err := b.sessions.Open(call, sdk.SessionInfo{
		Title: filepath.Base(r.launch.Path), Buttons: b.engine.Buttons, Keyboard: b.engine.has(Keyboard), Pointer: b.engine.has(Mouse),
		Actions: append(pastActionsOf(r.game), sdk.ActionExport),
	}, s)
	if err != nil {
		r.close()
		return nil, err
	}
	// The session is open now, so the caller must learn its id even if the time is up.
	return b.do(context.WithoutCancel(ctx), call, open.ID, func(s *session) (*tool.Result, error) { return s.answerBoot(picture, more...) })
}

func (b *Backend) resetTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "reset",
		Description: "Read the GAME from disk again and restart it with the same seed.",
		Doc:         "Returns the status, as `TOOL_boot` does. What was played is forgotten. If the GAME cannot be read, the session stays as it was.",
		Destructive: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			r, err := b.start(s.launch)
			if err != nil {
				return nil, err
			}
			s.close()
			s.run = r
			s.showInput(step{})
			if len(s.breakpoints) > 0 {
				s.output.discard()
				s.armed(ctx, Debugger.Restart)
			}
			return s.answerBoot(a.pictureArgs)
		})
	})
}
