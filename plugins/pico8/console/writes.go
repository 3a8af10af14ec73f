package console

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// Write is one write to something that is watched.
type Write struct {
	Old, New json.RawMessage
	// IsChange is false when the value is the one that was there.
	IsChange bool
	// Call is the built-in function that wrote, with its arguments, if one did.
	Call string

	program *program
	stack   []lua.Call
}

// Place returns where in the cart it was made.
func (w Write) Place() Place { return w.program.place(w.stack) }

func (c *Console) newWrite(old, now json.RawMessage, isChange bool, function string, args []lua.Value) Write {
	write := Write{Old: old, New: now, IsChange: isChange, program: c.program, stack: c.vm.Stack()}
	if function != "" {
		write.Call = c.describeCall(function, args)
	}
	return write
}

func (c *Console) describeCall(function string, args []lua.Value) string {
	const mostArgs, longest = 12, 120
	var shown []string
	for _, arg := range args[:min(len(args), mostArgs)] {
		text := "nil"
		if arg.Type() >= lua.TypeTable {
			text = string(c.vm.AppendString(nil, arg))
		} else if arg != lua.Nil {
			text = string(encode(c.vm, arg, 0))
		}
		if len(text) > longest {
			text = fmt.Sprintf("%.*s", longest, text)
		}
		shown = append(shown, text)
	}
	if len(args) > mostArgs {
		shown = append(shown, "...")
	}
	return function + "(" + strings.Join(shown, ", ") + ")"
}

// WatchPath reports the writes to a dotted path. See [lua.VM.WatchPath].
func (c *Console) WatchPath(ctx context.Context, path string, wrote func(Write)) (stop func(), err error) {
	probe, err := c.pathProbe(path, func(old, now *remembered, w lua.PathWrite) {
		wrote(c.newWrite(old.json(c.vm), now.json(c.vm), w.IsChange, w.Native, w.Args))
	})
	if err != nil {
		return nil, err
	}
	check, before := c.deadline(ctx), probe.Before
	probe.Before = func(s lua.Site) bool {
		check()
		return before(s)
	}
	return c.attach(probe), nil
}

var bracketedKey = regexp.MustCompile(`\[(?:(-?\d+)|["']([A-Za-z_]\w*)["'])\]`)

func parseWatchedPath(text string) (lua.Path, error) {
	path, ok := parsePath(bracketedKey.ReplaceAllString(text, ".$1$2"))
	if !ok {
		return nil, fmt.Errorf("%.80q is not a dotted path, such as player.x or objects.1.hp", text)
	}
	return path, nil
}

// lastingPath returns a path that can be watched. One that starts at a local of the paused function,
// which ends with its call, gives way to the shortest that leads through the same table.
func (c *Console) lastingPath(text string) (string, error) {
	path, err := parseWatchedPath(text)
	if err != nil {
		return text, err
	}
	if path = c.vm.FromLocal(path); path == nil {
		return text, nil
	}
	for through := 1; through <= len(path); through++ {
		table, _ := c.vm.Follow(path[:through])
		if lead := c.vm.PathTo(table, plainName.Match); lead != nil {
			return strings.Join(append(lead, path[through:]...), "."), nil
		}
	}
	return text, fmt.Errorf("%.80q is local to this call, and no global or file-level local leads to it; "+
		"give a path from one of those, or set a breakpoint on the line that writes it", text)
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// remembered is a value that may have been collected by the time that it is wanted as JSON.
type remembered struct {
	value   lua.Value
	entries int
	text    json.RawMessage
}

func (r *remembered) set(vm *lua.VM, v lua.Value, entries int) {
	if *r = (remembered{value: v, entries: entries}); v.Type() == lua.TypeString { // no other's JSON needs the heap
		r.json(vm)
	}
}

func (r *remembered) json(vm *lua.VM) json.RawMessage {
	if r.text == nil {
		r.text = encodeCounted(vm, r.value, r.entries)
	}
	return r.text
}

func (c *Console) pathProbe(text string, wrote func(old, now *remembered, w lua.PathWrite)) (*lua.Probe, error) {
	path, err := parseWatchedPath(text)
	if err != nil {
		return nil, err
	}
	var old, now remembered
	return c.vm.WatchPath(path, func(v lua.Value, entries int) { now.set(c.vm, v, entries) }, func(w lua.PathWrite) {
		old = now
		now.set(c.vm, w.Value, w.Entries)
		wrote(&old, &now, w)
	}), nil
}
