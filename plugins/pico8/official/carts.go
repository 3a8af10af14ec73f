package official

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// maxStored is PICO-8's limit on the carts that one run may write to.
const maxStored = 64

// storage is what outlasts a process. Other carts come from the session's files, never from the
// binary's own reading, so that a name cannot lead it to the user's disk or to the network.
type storage struct {
	roms     map[string]*rom // what cstore wrote, by stem
	cartData map[string][]byte
	// memory is what the last cart left for the next, by address.
	memory map[int][]byte
}

// stem is the same for every name of one cart.
func stem(path string) string { return strings.TrimSuffix(strings.TrimSuffix(path, ".png"), ".p8") }

func (s *storage) romOf(c *cart.Cart) *rom {
	if stored := s.roms[stem(c.Path)]; stored != nil {
		return stored
	}
	return &c.ROM
}

func (s *storage) handOver(w *wire) {
	for addr, data := range s.memory {
		w.poke(addr, data)
	}
	s.memory = nil
}

func (g *Game) cartDir() string { return filepath.Dir(g.program.Path) }

// run starts the harness again too, which greets us.
func (g *Game) run(args list) {
	g.keepCartData()
	again := *g.launch
	again.parameter = string(g.wire.bytesOf(args.at(0)))
	g.launch = &again
	g.alarm.set(g.patience.boot, g.process)
	g.pass("run", nil)
}

// load(name, [breadcrumb], [parameter]) comes back only when it fails.
func (g *Game) load(args list) {
	w := g.wire
	name := cart.ToUTF8(w.bytesOf(args.at(0)))
	read, err := cart.Find(g.config.Files, g.cartDir(), name)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("there is no such cart")
	}
	if bad, ok := errors.AsType[*cart.Error](err); ok {
		g.fail(&console.Error{Message: bad.Message, Location: bad.Location})
		return
	} else if err != nil {
		g.config.Output.Unsupported(fmt.Sprintf("load(%q): %v", name, err))
		g.reply(w.plain(regKept, lua.False, ""), w.text(regScratch, "could not load"))
		return
	}
	next := &launch{parameter: string(w.bytesOf(args.at(2))), breadcrumb: g.breadcrumb, previous: g.previous}
	if breadcrumb := w.bytesOf(args.at(1)); len(breadcrumb) > 0 {
		next.breadcrumb, next.previous = string(breadcrumb), g.launch
	}
	if next.program, err = newProgram(read); err != nil {
		g.fail(&console.Error{Message: fmt.Sprintf(`load(%q): %v; boot with engine: "builtin"`, name, err)})
		return
	}
	g.switchTo(next)
}

// switchTo goes on in a new process, with the memory that PICO-8 keeps from cart to cart.
func (g *Game) switchTo(next *launch) {
	g.alarm.set(g.patience.frame, g.process)
	g.keepCartData()
	g.storage.memory = map[int][]byte{}
	for from, to := range map[int]int{addrUserData: addrDrawState, addrGPIO: addrScreen, addrUpper: console.MemorySize} {
		g.storage.memory[from] = make([]byte, to-from)
		g.wire.peek(from, g.storage.memory[from])
	}
	if g.wire.err != nil {
		return
	}
	g.stopProcess()
	g.launch = next
	if err := g.start(); err != nil {
		g.fail(&console.Error{Message: fmt.Sprintf("loading %s: %v", filepath.Base(g.program.Path), err)})
	}
}

// transfer is the arguments of a reload or a cstore that names a cart.
type transfer struct {
	to, from, length int
	stem             string
	rom              *rom // nil when there is no such cart
}

func (g *Game) transferOf(args list) (t transfer, isNamed bool) {
	w := g.wire
	name := cart.ToUTF8(w.bytesOf(args.at(3)))
	if name == "" {
		return t, false
	}
	t = transfer{
		to: w.numberOf(args[0]).Int() & 0xffff, from: w.numberOf(args[1]).Int() & 0xffff, length: max(w.numberOf(args[2]).Int(), 0),
		stem: stem(filepath.Join(g.cartDir(), name)),
	}
	if t.rom = g.storage.roms[t.stem]; t.rom == nil {
		t.rom, _ = cart.FindROM(g.config.Files, g.cartDir(), name) // any fault is a missing cart
	}
	return t, true
}

func (g *Game) reload(args list) {
	switch t, isNamed := g.transferOf(args); {
	case !isNamed:
		g.pass("reload", args)
	case t.rom == nil:
		g.reply(integer(0))
	default:
		data := make([]byte, t.length)
		copy(data, t.rom[min(t.from, cart.ROMSize):])
		g.wire.poke(t.to, data)
		g.reply(integer(t.length))
	}
}

func (g *Game) cstore(args list) {
	switch t, isNamed := g.transferOf(args); {
	case !isNamed:
		g.pass("cstore", args)
	case g.storage.roms[t.stem] == nil && len(g.storage.roms) == maxStored:
		g.reply(integer(0))
	default:
		changed := new(rom)
		if t.rom != nil {
			*changed = *t.rom
		}
		g.wire.peek(t.from, changed[min(t.to, cart.ROMSize):min(t.to+t.length, cart.ROMSize)])
		g.storage.roms[t.stem] = changed
		g.reply(integer(t.length))
	}
}

// cartdata adds to PICO-8's own what an earlier cart of the run saved.
func (g *Game) cartdata(args list) {
	w := g.wire
	g.keepCartData()
	g.dataID = string(w.bytesOf(args.at(0)))
	existed := w.call(regKept, "cartdata", args.operands()...)
	if saved := g.storage.cartData[g.dataID]; saved != nil {
		w.poke(addrCartData, saved)
		existed = w.plain(regKept, lua.True, "")
	}
	g.reply(existed)
}

func (g *Game) keepCartData() {
	if g.dataID != "" {
		g.storage.cartData[g.dataID] = make([]byte, addrDrawState-addrCartData)
		g.wire.peek(addrCartData, g.storage.cartData[g.dataID])
	}
}

// savedDataHook catches a use before cartdata, for which PICO-8 would end the process.
func savedDataHook(function string) func(*Game, list) {
	return func(g *Game, args list) {
		if g.dataID != "" {
			g.pass(function, args)
		} else if failure := g.withStack(function + " called before cartdata()"); g.wire.err == nil {
			g.fail(failure)
		}
	}
}
