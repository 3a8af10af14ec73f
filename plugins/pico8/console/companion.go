package console

import (
	"encoding/json"
	"image"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console/gfx"
	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

// Companion is the console's clock, input, sound and display, for a cart that runs elsewhere. It
// gives that cart the same frame rules. The caller keeps its RAM up to date.
type Companion struct {
	console Console
	api     functions
}

// soundsOnly leaves the rest to the engine that the cart runs on.
type soundsOnly struct {
	silence
	to Output
}

func (o soundsOnly) Played(sound string) { o.to.Played(sound) }

// NewCompanion uses a config's Date, SinglePress and Output.
func NewCompanion(config Config) *Companion {
	p := &Companion{console: Console{config: config, output: soundsOnly{to: config.Output}}}
	library := p.console.library()
	p.api, p.console.vm = library.Globals, lua.New(library)
	return p
}

// RAM returns the memory that the rules read.
func (p *Companion) RAM() *gfx.RAM { return &p.console.RAM }

// Start is for each start of a cart.
func (p *Companion) Start(rom *[cart.ROMSize]byte, parameter, breadcrumb string) {
	c := &p.console
	c.cartState = cartState{launch: launch{parameter: parameter, breadcrumb: breadcrumb}, ticks: startTicks, fps: 30, isStarting: true}
	c.sound = sound.Sequencer{}
	c.input.ignoreHeld()
	c.ResetDrawState()
	copy(c.RAM[:], rom[:])
}

// Started counts a cart that has started towards the budgets.
func (p *Companion) Started(c *cart.Cart, tokens int) {
	p.console.peaks.started(c, tokens, p.console.config.Output)
}

// Held counts the KB of memory that the cart is seen to hold.
func (p *Companion) Held(memory fixed.Num) {
	p.console.peaks.memory = max(p.console.peaks.memory, int(memory>>6))
}

// Budgets is as [Console.Budgets].
func (p *Companion) Budgets() []Budget { return p.console.peaks.budgets(0) }

// Frame returns the number of steps.
func (p *Companion) Frame() int { return p.console.frame }

// Hold takes the input of the next frame.
func (p *Companion) Hold(input Input) {
	p.console.frame++
	p.console.catchUp()
	p.console.vm.RestartCycles()
	if p.console.input.take(input); p.console.input.fresh&pauseButton != 0 {
		p.console.config.Output.Unsupported(`the pause menu; boot with engine: "builtin" for that`)
	}
}

// BeginFrame reads the buttons and plays a frame of sound.
func (p *Companion) BeginFrame() { p.console.beginFrame() }

// EndFrame lets a frame's time pass, and the extra time of one that took more than all the CPU.
func (p *Companion) EndFrame(cpu fixed.Num) {
	c := &p.console
	c.vm.RestartCycles()
	c.vm.Spend(int(cpu) * (cyclesPerSecond / c.fps) >> 16)
	if !c.isStarting {
		c.peaks.ranFrame(c.frame, cpu, c.config.Output)
	}
	c.isStarting = false
	c.endFrame()
}

// FPS returns the frames in a second of the cart's time.
func (p *Companion) FPS() int { return p.console.fps }

// Call calls one of the console's functions that take and give at most single, plain values. text
// is that of a result that is a string.
func (p *Companion) Call(function string, args ...lua.Value) (result lua.Value, text string) {
	result = p.api[function](lua.Args{VM: p.console.vm, Values: args})
	if result != lua.None && result.Type() == lua.TypeString {
		text = string(p.console.vm.Bytes(result))
	}
	return result, text
}

// Picture writes what the display shows.
func (p *Companion) Picture(screen *image.Paletted) { p.console.Device.Picture((*pixels)(screen.Pix)) }

// Encode writes a value in the JSON forms of [Console.Evaluate].
func Encode(vm *lua.VM, v lua.Value, depth int) json.RawMessage { return encode(vm, v, depth) }
