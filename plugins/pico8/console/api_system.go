package console

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// hostCommands act on the user's computer or on PICO-8's own interface.
var hostCommands = strings.Fields(`
	backup cd dir exit export folder help import info install_demos install_games keyconfig login ls
	mkdir reboot save scoresub shutdown splore set_draw_slice _get_menu_item_selected _map_display`)

func (c *Console) systemFunctions() functions {
	api := functions{
		"printh": c.printh, "stat": c.stat, "reset": c.reset, "run": c.run, "load": c.load,
		"stop": c.stop, "extcmd": c.extcmd, "serial": c.serial, "_menuitem": c.menuSlot,
	}
	for _, name := range hostCommands {
		api[name] = func(lua.Args) lua.Value { return c.unsupported("%s()", name) }
	}
	return api
}

func (c *Console) unsupported(format string, args ...any) lua.Value {
	call := fmt.Sprintf(format, args...)
	c.vm.Charge(100 + len(call))
	c.output.Unsupported(call)
	return lua.None
}

func (c *Console) printh(a lua.Args) lua.Value {
	if a.HasToString() {
		return a.AgainWithString("printh")
	}
	if a.Count() == 0 {
		return lua.None
	}
	file := ""
	if a.Count() > 1 {
		file = nameOf(a.AppendString(c.text[:0], a.At(1)))
	}
	if file == "@clip" {
		c.clipboard = string(a.AppendString(c.text[:0], a.At(0)))
	}
	c.log(a, file)
	return lua.None
}

// log outputs the first argument, which ends at its first zero byte.
func (c *Console) log(a lua.Args, file string) {
	c.text = a.AppendString(c.text[:0], a.At(0))
	text, _, _ := bytes.Cut(c.text, []byte{0})
	for line := range bytes.SplitSeq(text, []byte{'\n'}) {
		a.Charge(100 + len(line))
		c.output.Log(file, cart.ToUTF8(line))
	}
}

func (c *Console) reset(lua.Args) lua.Value {
	c.ResetDrawState()
	c.random().Seed(c.config.Seed)
	return lua.None
}

func (c *Console) stop(a lua.Args) lua.Value {
	if a.At(0) != lua.Nil {
		c.log(a, "")
	}
	return c.halt(a)
}

func (c *Console) halt(a lua.Args) lua.Value {
	c.stopped = true
	return a.Suspend()
}

func (c *Console) switchTo(a lua.Args, next launch) lua.Value {
	if a.Unspent() < startCost {
		return a.Abortf("the frame never ends: the cart keeps starting again before it flips")
	}
	c.next = &next
	return a.Suspend()
}

func (c *Console) run(a lua.Args) lua.Value {
	next := c.launch
	if parameter, ok := a.String(0); ok {
		next.parameter = string(parameter)
	}
	return c.switchTo(a, next)
}

// load(name, [breadcrumb], [parameter]) comes back only when it fails.
func (c *Console) load(a lua.Args) lua.Value {
	name, _ := a.String(0)
	a.Charge(startCost)
	loaded, err := c.compile(cart.Find(c.config.Files, c.cartDir(), nameOf(name)))
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("there is no such cart")
		}
		c.unsupported("load(%q): %v", nameOf(name), err)
		return a.Return(lua.False, a.Text("could not load"))
	}
	breadcrumb, _ := a.String(1)
	parameter, _ := a.String(2)
	next := launch{program: loaded, parameter: string(parameter), breadcrumb: c.breadcrumb, previous: c.previous}
	if len(breadcrumb) > 0 {
		next.breadcrumb, next.previous = string(breadcrumb), new(c.launch)
	}
	return c.switchTo(a, next)
}

// extCommand is a command of extcmd.
type extCommand struct {
	meaning string // for the reference page
	run     func(c *Console, a lua.Args) lua.Value
}

var extCommands = map[string]extCommand{
	"reset":      {"Starts the cart again, two frames later", (*Console).requestReset},
	"go_back":    {"Returns to the cart that left a breadcrumb", (*Console).goBack},
	"breadcrumb": {"The old name of `go_back`", (*Console).goBack},
	"pause":      {"Opens the pause menu when the frame ends", (*Console).askForMenu},
	"shutdown":   {"Ends the cart", (*Console).halt},
}

func (c *Console) extcmd(a lua.Args) lua.Value {
	name, _ := a.String(0)
	if command, ok := extCommands[string(name)]; ok {
		return command.run(c, a)
	}
	c.unsupported("extcmd(%q)", nameOf(name))
	return lua.Nil
}

func (c *Console) requestReset(lua.Args) lua.Value {
	if c.resetIn <= 0 {
		c.resetIn = 2
	}
	return lua.Nil
}

func (c *Console) goBack(a lua.Args) lua.Value {
	if c.previous == nil {
		return lua.Nil
	}
	return c.switchTo(a, *c.previous)
}

// nameOf returns the name of a file or a command, cut at a length that no real one has.
func nameOf(p8scii []byte) string { return cart.ToUTF8(p8scii[:min(len(p8scii), 256)]) }
