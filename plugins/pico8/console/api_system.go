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
	backup cd dir export folder help import info install_demos install_games keyconfig login ls mkdir
	reboot save scoresub splore _map_display set_draw_slice`)

func (c *Console) systemFunctions() functions {
	api := functions{
		"printh": c.printh, "stat": c.stat, "reset": c.reset, "run": c.run, "load": c.load,
		"stop": c.stop, "exit": c.stop, "shutdown": c.stop, "extcmd": c.extcmd, "serial": c.serial,
		// The pause menu never opens, so its items are never needed.
		"menuitem": func(lua.Args) lua.Value { return lua.Nil },
	}
	for _, name := range hostCommands {
		api[name] = func(lua.Args) lua.Value { return c.unsupported("%s()", name) }
	}
	return api
}

func (c *Console) unsupported(format string, args ...any) lua.Value {
	c.vm.Charge(100)
	c.output.Unsupported(fmt.Sprintf(format, args...))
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
		file = cart.ToUTF8(a.AppendString(nil, a.At(1)))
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
	parameter, _ := a.String(0)
	next.parameter = string(parameter)
	return c.switchTo(a, next)
}

// load(name, [breadcrumb], [parameter]) comes back only when it fails.
func (c *Console) load(a lua.Args) lua.Value {
	name, _ := a.String(0)
	a.Charge(startCost)
	loaded, err := c.compile(cart.Find(c.config.Files, c.cartDir(), cart.ToUTF8(name)))
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("there is no such cart")
		}
		c.unsupported("load(%q): %v", cart.ToUTF8(name), err)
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

func (c *Console) extcmd(a lua.Args) lua.Value {
	switch command, _ := a.String(0); string(command) {
	case "reset":
		if c.resetIn <= 0 {
			c.resetIn = 2
		}
	case "go_back", "breadcrumb":
		if c.previous != nil {
			return c.switchTo(a, *c.previous)
		}
	case "shutdown":
		c.stopped = true
		return a.Suspend()
	default:
		c.unsupported("extcmd(%q)", cart.ToUTF8(command))
	}
	return lua.None
}
