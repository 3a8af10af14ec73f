package pico8

import (
	"errors"
	"fmt"
	"image"
	"os"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/names"
	"github.com/playhead-dev/playhead/plugins/pico8/official"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

const (
	builtinEngine  = "builtin"
	officialEngine = "official"

	// useBuiltin ends the refusal of what the official engine cannot do.
	useBuiltin = `; boot with engine: "builtin" for that`
)

// bootChosen boots on the engine that the options name. When they name none it chooses, and writes
// its choice there, so that the session stays on it.
func bootChosen(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	engine := &launch.Options.(*options).Engine
	isNamed := *engine != ""
	if *engine == officialEngine || !isNamed && os.Getenv(official.BinaryVariable) != "" {
		game, err := bootOfficial(launch, files, output)
		switch {
		case !errors.Is(err, official.ErrTooLarge):
			*engine = officialEngine
			return game, err
		case isNamed && launch.IsCheck:
			output.Note("warnings", fmt.Sprintf("run without the harness, so by the clock, with no seed, and frame is a guess, because %v", err))
			return bootBare(launch, files, output)
		case isNamed:
			return nil, fmt.Errorf(`%w; engine: "builtin" has no such limit`, err)
		}
		output.Note("warnings", fmt.Sprintf("running on the builtin engine, because %v", err))
	}
	*engine = builtinEngine
	return bootBuiltin(launch, files, output)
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
	game, err := official.Boot(binary, consoleConfig(launch, files, output))
	if err != nil {
		return nil, err
	}
	return &onBinary{game, details{officialEngine, game.Tokens()}, names.NewChecker(files, launch.Path)}, nil
}

func (g *onBinary) Step(input lockstep.Input) { g.Game.Step(consoleInput(input)) }

func (g *onBinary) Status() lockstep.Status {
	return lockstep.Status{State: states[g.State()], FPS: g.FPS(), Error: gameError(g.Failure()), Details: &g.details}
}

func (g *onBinary) Picture() image.Image { return g.Game.Picture() }

func (g *onBinary) Budgets() []lockstep.Budget { return budgets(g.Game.Budgets()) }

// bare is a cart on the user's own PICO-8 that can only be checked for errors.
type bare struct{ *official.Bare }

const bareFPS = 30

func bootBare(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	binary, err := official.Find()
	if err != nil {
		return nil, err
	}
	game, err := official.StartBare(binary, consoleConfig(launch, files, output))
	return bare{game}, err
}

func (g bare) Step(lockstep.Input)  { g.Wait(time.Second / bareFPS) }
func (g bare) Picture() image.Image { return console.NewScreen() }

func (g bare) Budgets() []lockstep.Budget { return budgets(g.Bare.Budgets()) }

func (g bare) Status() lockstep.Status {
	return lockstep.Status{State: states[g.State()], FPS: bareFPS, Error: gameError(g.Failure())}
}
