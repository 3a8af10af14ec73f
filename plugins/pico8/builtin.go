package pico8

import (
	"hash/crc32"
	"image"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/plugins/pico8/names"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

// builtin is a game on the console that is part of Playhead.
type builtin struct {
	*console.Console
	screen  *image.Paletted
	details details
	survey  lua.Survey
	facts   []lua.Fact
	names   *names.Checker
}

// digestedRAM takes in the draw state, the random numbers and the screen.
const digestedRAM = 0x8000

// details is what the result of booting adds.
type details struct {
	Engine string `json:"engine"`
	Tokens int    `json:"tokens"`
}

func consoleConfig(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) console.Config {
	return console.Config{
		Files: files, Path: launch.Path, Seed: fixed.FromInt(launch.Seed), Date: launch.Date,
		SinglePress: !launch.Options.(*options).BtnpRepeat, Output: cartOutput{output},
	}
}

func bootBuiltin(launch lockstep.Launch, files *lockstep.Files, output *lockstep.Output) (lockstep.Game, error) {
	c, err := console.Boot(consoleConfig(launch, files, output))
	if err != nil {
		return nil, err
	}
	return &builtin{Console: c, screen: console.NewScreen(), details: details{builtinEngine, c.Tokens()}, names: names.NewChecker(files, launch.Path)}, nil
}

func (g *builtin) Step(input lockstep.Input) { g.Console.Step(consoleInput(input)) }

func consoleInput(input lockstep.Input) console.Input {
	held := console.Input{Buttons: [2]uint8{uint8(input.Buttons[0]), uint8(input.Buttons[1])}, Keys: input.Keys, Text: input.Text}
	if p := input.Pointer; p != nil {
		held.Mouse = &console.Mouse{Point: image.Pt(p.X, p.Y), Buttons: uint8(p.Buttons), Wheel: p.Wheel}
	}
	return held
}

var states = [...]lockstep.State{
	console.Ready: lockstep.Ready, console.Paused: lockstep.Break, console.Ended: lockstep.Ended, console.Failed: lockstep.Failed,
}

func (g *builtin) Status() lockstep.Status {
	return lockstep.Status{State: states[g.State()], FPS: g.FPS(), Error: gameError(g.Failure()), Details: &g.details}
}

func (g *builtin) Picture() image.Image {
	g.Console.Picture(g.screen)
	return g.screen
}

func (g *builtin) Close() {}

func (g *builtin) Digest() uint32 { return crc32.ChecksumIEEE(g.RAM[:digestedRAM]) }

func (g *builtin) Budgets() []lockstep.Budget { return budgets(g.Console.Budgets()) }

func budgets(own []console.Budget) (all []lockstep.Budget) {
	for _, b := range own {
		all = append(all, lockstep.Budget(b))
	}
	return all
}

func (g *builtin) Save(old lockstep.Snapshot) lockstep.Snapshot {
	into, ok := old.(*console.Snapshot)
	if !ok {
		into = &console.Snapshot{}
	}
	g.Console.Save(into)
	return into
}

func (g *builtin) Restore(from lockstep.Snapshot) {
	g.Listen(false) // what rang on belongs to another time
	g.Console.Restore(from.(*console.Snapshot))
}

func (g *builtin) Peek(addr, length int) ([]byte, error) {
	data := make([]byte, length)
	for i := range data {
		data[i] = g.Console.Peek(addr + i)
	}
	return data, nil
}

func gameError(e *console.Error) *lockstep.GameError {
	if e == nil {
		return nil
	}
	return &lockstep.GameError{
		Message: e.Message, File: e.File, Line: e.Line, Source: strings.TrimSpace(e.Source), Stack: e.StackLines(),
		Unbuilt: e.File != "" && len(e.Stack) == 0,
	}
}

// cartOutput sorts what a cart says into the lists of a result.
type cartOutput struct{ *lockstep.Output }

func (o cartOutput) Log(file, line string) {
	if file == "" {
		o.Output.Log(line)
	} else {
		o.Note("file_log", file+": "+line)
	}
}

func (o cartOutput) Unsupported(call string) { o.NoteOnce("unsupported", call) }
func (o cartOutput) Warn(line string)        { o.NoteOnce("warnings", line) }
func (o cartOutput) Played(sound string)     { o.NoteOnce("sounds", sound) }
