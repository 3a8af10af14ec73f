package lua

import (
	"bytes"
	"iter"
	"maps"
	"slices"
)

// Difference is a variable or a field whose value is not the same in two machines.
type Difference struct {
	// Name and then Keys lead to it.
	Name          string
	Keys          []Key
	Before, After Value
}

// Key is a table's key, with the machine that it belongs to.
type Key struct {
	VM    *VM
	Value Value
}

// Differences yields what the globals and file-level locals of two programs, and the tables that
// those lead to, disagree on. Functions and coroutines are not compared, nor are entries whose keys
// are objects: there is no telling which is which.
func Differences(before, after *VM) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		c := comparison{before: before, after: after, seen: make([]bool, len(before.tables.items)), yield: yield}
		c.seen[before.globals.handle()] = true
		names := map[string]bool{}
		for _, vm := range []*VM{before, after} {
			for name := range vm.units[vm.mainUnit].scope {
				names[name] = true
			}
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			c.compare(&trail{name: name}, before.variable(name), after.variable(name))
		}
		c.fields(nil, before.globals, after.globals, names)
		// Breadth first, so that each is named by its shortest path and a long chain needs no stack.
		for i := 0; i < len(c.queue) && !c.stopped; i++ {
			c.fields(c.queue[i].trail, c.queue[i].before, c.queue[i].after, nil)
		}
	}
}

// variable returns a file-level local, or else a global.
func (vm *VM) variable(name string) Value {
	if static, ok := vm.units[vm.mainUnit].scope[name]; ok {
		return vm.unbox(vm.statics[static])
	}
	return vm.Global(name)
}

type comparison struct {
	before, after *VM
	// seen says, by handle, which tables of before have been queued.
	seen    []bool
	queue   []tablePair
	yield   func(Difference) bool
	stopped bool
}

type tablePair struct {
	trail         *trail
	before, after Value
}

// trail is a path, from its end.
type trail struct {
	parent *trail
	name   string
	key    Key
}

// fields compares two tables' entries, apart from those under the skipped names.
func (c *comparison) fields(parent *trail, before, after Value, skipped map[string]bool) {
	visit := func(key Key, b, a Value) {
		if key.Value.Type() >= TypeTable || b == a && b.tag() < TypeString || b.Type() == TypeFunction && a.Type() == TypeFunction {
			return
		}
		if parent != nil || key.Value.tag() != TypeString {
			c.compare(&trail{parent: parent, key: key}, b, a)
		} else if name := key.VM.Bytes(key.Value); !skipped[string(name)] {
			c.compare(&trail{name: string(name)}, b, a)
		}
	}
	matched, total := 0, 0
	for key, value := range c.before.Entries(before) {
		other := c.after.Get(after, c.after.translate(c.before, key))
		if visit(Key{c.before, key}, value, other); other != Nil {
			matched++
		}
	}
	for range c.after.Entries(after) {
		total++
	}
	if matched == total {
		return
	}
	for key, value := range c.after.Entries(after) {
		if c.before.Get(before, c.before.translate(c.after, key)) == Nil {
			visit(Key{c.after, key}, Nil, value)
		}
	}
}

// translate returns another machine's key as this one's, or nil when it has no such value.
func (vm *VM) translate(from *VM, key Value) Value {
	switch {
	case key.tag() == TypeString:
		return vm.findString(from.Bytes(key), from.strings.items[key.handle()].hash)
	case key.Type() >= TypeTable:
		return Nil
	default:
		return key
	}
}

func (c *comparison) compare(at *trail, before, after Value) {
	isCode := func(v Value) bool { return v == Nil || v.Type() == TypeFunction }
	switch t := before.Type(); {
	case c.stopped, isCode(before) && isCode(after):
	case t != after.Type(), t < TypeString && before != after,
		t == TypeString && !bytes.Equal(c.before.Bytes(before), c.after.Bytes(after)):
		difference := Difference{Before: before, After: after}
		for ; at != nil; at = at.parent {
			if difference.Name = at.name; at.name == "" {
				difference.Keys = append(difference.Keys, at.key)
			}
		}
		slices.Reverse(difference.Keys)
		c.stopped = !c.yield(difference)
	case t == TypeTable && !c.seen[before.handle()]:
		c.seen[before.handle()] = true
		c.queue = append(c.queue, tablePair{at, before, after})
	}
}
