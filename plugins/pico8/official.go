package pico8

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/names"
	"github.com/playhead-dev/playhead/plugins/pico8/official"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

const (
	builtinEngine  = "builtin"
	officialEngine = "official"

	// useBuiltin ends the refusal of what the official engine cannot do.
	useBuiltin = `; boot with engine: "builtin" for that`
)

// startChosen boots on the engine that the options name. When they name none it chooses, and writes
// its choice there, so that the session stays on it.
func startChosen(ctx context.Context, boot game.Boot) (game.Runner, game.Ran, error) {
	declared, engine := Engine(), &boot.Options.(*options).Engine
	isNamed := *engine != ""
	if *engine == officialEngine || !isNamed && os.Getenv(official.BinaryVariable) != "" {
		runner, ran, err := declared.FrameByFrame(ctx, boot, bootOfficial)
		switch {
		case err == nil:
			*engine = officialEngine
			return binaryRunner{runner}, ran, nil
		case !errors.Is(err, official.ErrTooLarge):
			return nil, ran, err
		case isNamed && boot.IsCheck:
			boot.Output.Note("warnings", fmt.Sprintf("run without the harness, so by the clock, with no seed, and frame is a guess, because %v", err))
			runner, ran, err = declared.FrameByFrame(ctx, boot, bootBare)
			ran.Digests = nil
			return bareRunner{runner}, ran, err
		case isNamed:
			return nil, ran, fmt.Errorf(`%w; engine: "builtin" has no such limit`, err)
		}
		boot.Output.Note("warnings", fmt.Sprintf("running on the builtin engine, because %v", err))
	}
	*engine = builtinEngine
	return declared.FrameByFrame(ctx, boot, bootBuiltin)
}

// binaryRunner tells a PICO-8 that has been killed or has frozen from a cart that has failed. The harness
// stops after each frame, as the rules of a frame are kept on this side.
type binaryRunner struct{ game.Runner }

func (r binaryRunner) broken() error { return game.Of(r.Runner).(*onBinary).Broken() }

func (r binaryRunner) Run(ctx context.Context, batch game.Batch) (game.Ran, error) {
	ran, err := r.Runner.Run(ctx, batch)
	return ran, cmp.Or(r.broken(), err)
}

func (r binaryRunner) Picture(ctx context.Context) (image.Image, error) {
	picture, err := r.Runner.Picture(ctx)
	return picture, cmp.Or(r.broken(), err)
}

func (r binaryRunner) Abilities() game.Abilities {
	const footprint = 64 << 20
	can := r.Runner.Abilities()
	evaluate, peek := can.Evaluate, can.Peek
	can.Footprint = footprint
	can.Evaluate = func(ctx context.Context, q game.Question) ([]game.Value, error) {
		values, err := evaluate(ctx, q)
		return values, cmp.Or(r.broken(), err)
	}
	can.Peek = func(ctx context.Context, addr, length int) ([]byte, error) {
		data, err := peek(ctx, addr, length)
		return data, cmp.Or(r.broken(), err)
	}
	return can
}

// bareRunner has no digests, as its frames go by the clock.
type bareRunner struct{ game.Runner }

func (r bareRunner) Run(ctx context.Context, batch game.Batch) (game.Ran, error) {
	batch.Digests, batch.DigestAt = false, nil
	return r.Runner.Run(ctx, batch)
}

// onBinary is a game on the user's own PICO-8.
type onBinary struct {
	*official.Game
	details details
	names   *names.Checker
}

func bootOfficial(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	binary, err := official.Find()
	if err != nil {
		return nil, fmt.Errorf(`%w, or boot with engine: "builtin"`, err)
	}
	g, err := official.Boot(binary, consoleConfig(launch, files, output))
	if err != nil {
		return nil, err
	}
	return &onBinary{g, details{officialEngine, g.Tokens()}, names.NewChecker(files, launch.Path)}, nil
}

func (g *onBinary) Step(input lockstep.Input) { g.Game.Step(consoleInput(input)) }

func (g *onBinary) Status() lockstep.Status {
	return lockstep.Status{State: states[g.State()], FPS: g.FPS(), Error: gameError(g.Failure()), Details: &g.details}
}

func (g *onBinary) Picture() image.Image { return g.Game.Picture() }

// Digest leaves RAM out, which is slow to fetch.
func (g *onBinary) Digest() uint32 { return game.Checksum(g.Picture()) }

func (g *onBinary) Budgets() []lockstep.Budget { return budgets(g.Game.Budgets()) }

// bare is a cart on the user's own PICO-8 that can only be checked for errors.
type bare struct{ *official.Bare }

const bareFPS = 30

func bootBare(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	binary, err := official.Find()
	if err != nil {
		return nil, err
	}
	g, err := official.StartBare(binary, consoleConfig(launch, files, output))
	return bare{g}, err
}

func (g bare) Step(lockstep.Input)  { g.Wait(time.Second / bareFPS) }
func (g bare) Picture() image.Image { return console.NewScreen() }

func (g bare) Budgets() []lockstep.Budget { return budgets(g.Bare.Budgets()) }

func (g bare) Status() lockstep.Status {
	return lockstep.Status{State: states[g.State()], FPS: bareFPS, Error: gameError(g.Failure())}
}
