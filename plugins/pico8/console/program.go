package console

import (
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console/sound"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

//go:embed mainloop.lua
var mainLoop []byte

// predeclared are the names that are locals around a cart. PICO-8 does that for speed, and it shows:
// they stay visible under a cart's own _ENV. The last three are for the main loop.
var predeclared = strings.Fields(`
	time sub chr ord tostr tonum add del deli clip color pal palt fillp pget pset sget sset fget fset
	circ circfill rect rectfill oval ovalfill line spr sspr mget mset tline
	peek poke peek2 poke2 peek4 poke4 memcpy memset max min mid flr ceil cos sin atan2 srand
	band bor bxor bnot shl shr lshr rotl rotr
	__flip __enter_main_loop __previewing`)

// IsPredeclared reports whether a name is a local around every cart, and so never a global.
func IsPredeclared(name string) bool { return slices.Contains(predeclared, name) }

// TakenLocals is how many of the 200 locals outside any function PICO-8 keeps for itself.
const TakenLocals = 59

// program is a compiled cart. It never changes.
type program struct {
	*cart.Cart
	chunk  *bytecode.Chunk // empty when there is a failure
	tokens int
	// canEndFrame and hasCallbacks say whether the code names a function that ends a frame, and one of
	// those that the main loop calls.
	canEndFrame, hasCallbacks bool
	// failure is why the cart cannot start.
	failure *Error
}

// launch is a cart with what the one before it passed on.
type launch struct {
	program    *program
	parameter  string
	breadcrumb string
	// previous is the cart that the breadcrumb leads back to.
	previous *launch
}

// compile takes the results of [cart.Read].
func (c *Console) compile(read *cart.Cart, err error) (*program, error) {
	include, isBadInclude := errors.AsType[*cart.Error](err)
	if err != nil && !isBadInclude {
		return nil, err
	}
	if p := c.programs[read.Path]; p != nil {
		return p, nil
	}
	p := &program{Cart: read}
	c.programs[read.Path] = p
	if isBadInclude {
		p.failure = &Error{Message: include.Message, Location: include.Location}
	} else if err := p.compile(); err != nil {
		p.failure = p.explain(err)
	}
	if p.failure != nil {
		p.chunk, err = lua.Compile(syntax.Source{})
	}
	return p, err
}

func (p *program) compile() (err error) {
	p.chunk, err = lua.Compile(syntax.Source{
		Text: p.Code, Epilogue: mainLoop, TakenLocals: TakenLocals,
		IsPredeclared: IsPredeclared,
	})
	if err == nil {
		p.canEndFrame = p.chunk.Mentions("flip", "__flip", "run", "load", "stop", "extcmd")
		p.hasCallbacks = p.chunk.Mentions("_update", "_update60", "_draw")
		p.tokens, err = syntax.CountTokens(p.Code)
	}
	return err
}

// start replaces the running cart. Memory from 0x4300 up is left for it to find, apart from the draw
// state and the screen.
func (c *Console) start(next launch) {
	c.keepCartData()
	if c.program != nil {
		c.peaks.memory = max(c.peaks.memory, c.vm.PeakMemory())
	}
	c.cartState = cartState{launch: next, ticks: startTicks, fps: 30, isStarting: true}
	c.peaks.started(next.program.Cart, next.program.tokens, c.output)
	c.sound = sound.Sequencer{}
	c.input.ignoreHeld()
	kept := c.RAM[addrKeepRAM]
	c.ResetDrawState()
	c.RAM[addrKeepRAM] = kept
	c.Cls(0)
	c.TakeCycles() // not the cart's work
	copy(c.RAM[:], c.romOf(next.program.Cart)[:])
	c.random().Seed(c.config.Seed)
	c.vm.Boot(next.program.chunk)
	c.vm.SetTextSize(len(next.program.Code))
	if c.vm.FindString([]byte("__mode")) != lua.Nil {
		c.unsupported("__mode: weak tables keep their entries")
	}
}
