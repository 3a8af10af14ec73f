package official

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

const (
	addrUserData  = 0x4300
	addrCartData  = 0x5e00
	addrDrawState = 0x5f00
	addrButtons   = 0x5f4c
	addrGPIO      = 0x5f80
	addrScreen    = 0x6000
	addrUpper     = 0x8000
)

// hook is a function of the cart's that is served here. It ends with a reply, unless it pauses or
// stops the game.
type hook struct {
	// global is the name that it takes over. The harness calls those without one by their place.
	global string
	serve  func(*Game, list)
}

func hooks() []hook {
	return []hook{
		{"", (*Game).greet}, {"", (*Game).keepLocals}, {"", (*Game).enterMainLoop}, {"", (*Game).resumed},
		{"", func(g *Game, args list) { g.learnButton(0, args) }},
		{"", func(g *Game, args list) { g.learnButton(1, args) }},
		{"flip", (*Game).flip}, {"_set_fps", (*Game).setFPS}, {"_update_buttons", (*Game).updateButtons},
		{"stat", (*Game).stat}, {"sfx", soundHook("sfx")}, {"music", soundHook("music")}, {"reset", (*Game).reset},
		{"stop", (*Game).stop}, {"exit", (*Game).stop}, {"shutdown", (*Game).stop},
		{"extcmd", (*Game).extcmd}, {"serial", (*Game).serial},
		{"run", (*Game).run}, {"load", (*Game).load},
		{"reload", (*Game).reload}, {"cstore", (*Game).cstore}, {"cartdata", (*Game).cartdata},
		{"dget", savedDataHook("dget")}, {"dset", savedDataHook("dset")},
	}
}

// firstButtonHook is the place of btn's hook, which btnp's follows.
const firstButtonHook = 4

var (
	// greeted are what the harness passes when it starts, in order.
	greeted = strings.Fields("registers _ENV rawget chr time show hook lookup")
	// borrowed are the other functions that are called from here.
	borrowed = strings.Fields(`select rawset rawequal rawlen getmetatable setmetatable ord tonum costatus trace cls srand
		peek peek2 peek4 poke2 flip _set_fps stat reset serial run reload cstore cartdata dget dset`)
	buttonFunctions = [...]string{"btn", "btnp"}
)

// cartState is what each start of a cart sets anew.
type cartState struct {
	// asked holds the answers that btn and btnp have, by their arguments as a string.
	asked [len(buttonFunctions)]map[string]lua.Value
	// hasLocals means that regLocals is set.
	hasLocals bool
	// listens means that the cart has asked how its sound stands.
	listens bool
	// ownCPU is what the cart has used of this frame. The harness's work and traffic are no part of it.
	ownCPU fixed.Num
	// resetIn counts the frames until extcmd("reset") takes effect.
	resetIn int
	dataID  string
}

func (g *Game) serve(call list) {
	all := hooks()
	g.ownCPU += max(call.at(0).id-call.at(1).id, 0)
	switch id := call.at(2); {
	case id.kind != lua.TypeNumber: // the main loop, in place of an _update
		g.reply()
	case id.id.Int() >= 0 && id.id.Int() < len(all):
		all[id.id.Int()].serve(g, call[3:])
	default:
		g.wire.err = errGarbled
	}
}

// reply lets the cart go on.
func (g *Game) reply(results ...operand) { g.wire.set(regReturn, results...) }

// pass replies with what PICO-8's own function does.
func (g *Game) pass(function string, args list) { g.wire.call(regReturn, function, args.operands()...) }

// greet prepares the harness, before the cart's first line.
func (g *Game) greet(args list) {
	w := g.wire
	w.functions = map[string]operand{}
	for i, name := range greeted {
		w.functions[name] = args.at(i).operand()
	}
	next := regFunction
	for _, name := range borrowed {
		w.functions[name] = w.call(next, "rawget", w.functions["_ENV"], w.text(regScratch, name))
		next++
	}
	w.set(next, args.operands()...) // regSeen does not last
	for i, name := range greeted {
		w.functions[name] = next.item(i + 1)
	}

	define := func(name string, function operand) {
		w.call(regScratch, "rawset", w.functions["_ENV"], w.text(regScratch, name), function)
	}
	for id, h := range hooks() {
		if h.global != "" {
			define(h.global, w.call(regKept, "hook", integer(id)))
		}
	}
	define("t", w.functions["time"])
	g.cartState = cartState{}
	g.companion.Start(g.storage.romOf(g.program.Cart), g.parameter, g.breadcrumb)
	g.sendTime()
	for i, name := range buttonFunctions {
		// The table of answers is its own metatable, and asks for one that it lacks.
		g.asked[i] = map[string]lua.Value{}
		w.set(regButtons + register(i))
		answers := w.table(regAnswers, regButtons+register(i))
		w.call(regScratch, "rawset", answers, w.text(regScratch, "__index"), w.call(regKept, "hook", integer(firstButtonHook+i)))
		w.call(regScratch, "setmetatable", answers, answers)
		define(name, w.call(regKept, "lookup", answers))
	}
	w.call(regScratch, "cls")
	g.storage.handOver(w)
	w.call(regScratch, "srand", number(g.config.Seed))
	g.reply()
}

func (g *Game) keepLocals(args list) {
	g.wire.set(regLocals, args.at(0).operand())
	g.hasLocals = true
	g.reply()
}

// enterMainLoop takes _update60, _update and _draw. It follows the console's rule for frame 0.
func (g *Game) enterMainLoop(callbacks list) {
	if !slices.ContainsFunc(callbacks, g.wire.isTrue) {
		g.state = console.Ended
		return
	}
	fps := 30
	if g.wire.isTrue(callbacks.at(0)) {
		fps = 60
	}
	g.useFPS(fixed.FromInt(fps))
	if g.flip(nil); !g.booting {
		g.paused = false
		g.beginFrame()
		g.reply()
	}
}

// resumed takes the cart's coroutine and what coresume gave.
func (g *Game) resumed(args list) {
	switch w, thread := g.wire, args.at(0); {
	case !w.isTrue(args.at(1)):
		if failure := g.explainRuntimeError(thread, args.at(2)); w.err == nil {
			g.fail(failure)
		}
	case string(w.bytesOf(w.ask("costatus", thread.operand()).at(0))) == "dead":
		g.state = console.Ended
	default: // the cart yielded outside any coroutine of its own
		g.reply()
	}
}

func (g *Game) flip(list) {
	// stat(0) collects garbage, which takes time.
	const framesPerMemoryLook = 15
	if g.companion.Frame()%framesPerMemoryLook == 0 {
		g.lookAtMemory()
	}
	g.fetch(addrDrawState, addrGPIO)
	g.companion.EndFrame(g.ownCPU)
	g.paused, g.ownCPU = true, 0
}

// beginFrame tells the harness the time and the buttons.
func (g *Game) beginFrame() {
	// PICO-8's own flip waits for its clock, so many frames share one. But when its CPU runs out, it
	// breaks in anywhere and reads the real buttons: it is better to flip before that.
	if g.cpu() > fixed.One/2 {
		g.wire.call(regScratch, "flip")
	}
	g.companion.BeginFrame()
	g.sendTime()
	g.sendButtons()
}

// cpu is PICO-8's stat(1), which counts from its own last flip.
func (g *Game) cpu() fixed.Num { return g.wire.ask("stat", integer(1)).at(0).id }

func (g *Game) sendTime() {
	now, _ := g.companion.Call("time")
	g.wire.set(regTime, number(now.Num()))
}

func (g *Game) sendButtons() {
	w := g.wire
	held, _ := g.companion.Call("btn")
	w.call(regScratch, "poke2", integer(addrButtons), number(held.Num()))
	for which := range g.asked {
		for question, old := range g.asked[which] {
			if answer := g.askButton(which, question); answer != old {
				g.sendButton(which, question, answer)
			}
		}
	}
}

func (g *Game) askButton(which int, question string) lua.Value {
	var args []lua.Value
	for _, arg := range []byte(question) {
		args = append(args, lua.Int(int(arg)))
	}
	answer, _ := g.companion.Call(buttonFunctions[which], args...)
	return answer
}

func (g *Game) sendButton(which int, question string, answer lua.Value) operand {
	w := g.wire
	g.asked[which][question] = answer
	sent := w.plain(regKept, answer, "")
	w.call(regScratch, "rawset", w.table(regAnswers, regButtons+register(which)), w.text(regScratch, question), sent)
	return sent
}

// learnButton takes the table of answers, and the question that it lacks.
func (g *Game) learnButton(which int, args list) {
	question := string(g.wire.bytesOf(args.at(1)))
	g.reply(g.sendButton(which, question, g.askButton(which, question)))
}

func (g *Game) updateButtons(list) {
	g.fetch(addrDrawState, addrGPIO)
	g.companion.Call("_update_buttons")
	g.sendButtons()
	g.reply()
}

func (g *Game) setFPS(args list) {
	g.useFPS(g.wire.numberOf(args.at(0)))
	g.reply()
}

func (g *Game) useFPS(fps fixed.Num) {
	g.companion.Call("_set_fps", lua.Number(fps))
	g.wire.call(regScratch, "_set_fps", integer(g.FPS()))
}

// stat keeps from the cart what would differ from one run to the next.
func (g *Game) stat(args list) {
	n := g.wire.numberOf(args.at(0)).Int()
	within := func(from, to int) bool { return from <= n && n <= to }
	switch {
	case n == 1:
		g.reply(number(g.ownCPU))
		return
	case within(16, 26) || within(46, 57):
		if !g.listens {
			g.listens = true
			g.fetch(addrMusic, addrUserData)
		}
	case within(28, 39):
		g.fetch(addrDrawState, addrGPIO)
	case within(6, 9) || within(80, 95) || n == 100:
	default:
		g.pass("stat", args)
		return
	}
	g.askCompanion("stat", args)
}

// soundHook keeps sound in step with the frames. PICO-8 would play it by the clock.
func soundHook(function string) func(*Game, list) {
	return func(g *Game, args list) {
		if g.listens {
			g.fetch(addrMusic, addrUserData)
		}
		g.askCompanion(function, args)
	}
}

// askCompanion replies for a function of numbers.
func (g *Game) askCompanion(function string, args list) {
	numbers := make([]lua.Value, len(args))
	for i, arg := range args {
		numbers[i] = lua.Number(g.wire.numberOf(arg))
	}
	result, text := g.companion.Call(function, numbers...)
	g.reply(g.wire.plain(regKept, result, text))
}

func (g *Game) reset(list) {
	g.wire.call(regScratch, "reset")
	g.wire.call(regScratch, "srand", number(g.config.Seed))
	g.reply()
}

func (g *Game) stop(args list) {
	if text := g.wire.bytesOf(args.at(0)); text != nil {
		for line := range strings.SplitSeq(cart.ToUTF8(text), "\n") {
			g.wire.log(line)
		}
	}
	g.state = console.Ended
}

func (g *Game) extcmd(args list) {
	switch command := cart.ToUTF8(g.wire.bytesOf(args.at(0))); command {
	case "reset":
		if g.resetIn <= 0 {
			g.resetIn = 2
		}
	case "go_back", "breadcrumb":
		if g.previous != nil {
			g.switchTo(g.previous)
			return
		}
	case "shutdown":
		g.state = console.Ended
		return
	default:
		g.config.Output.Unsupported(fmt.Sprintf("extcmd(%q)", command))
	}
	g.reply()
}

// serial keeps the cart off the streams that the harness uses.
func (g *Game) serial(args list) {
	g.config.Output.Unsupported(fmt.Sprintf("serial(%#x)", g.wire.numberOf(args.at(0)).Int()))
	g.reply(integer(0))
}
