package lua

import (
	"fmt"
	"slices"
)

// keeping is the table and the key of a fact. For a file-level local, the table is nil and the key its index.
type keeping struct {
	fact       int
	table, key Value
}

// PathsOf returns expressions for a place among the last facts, and for its Y. They start with a question
// mark where only a function or a coroutine holds the table.
func (s *Survey) PathsOf(fact int) (x, y string) {
	i := slices.IndexFunc(s.keepings, func(o keeping) bool { return o.fact == fact })
	if i < 0 {
		return "", ""
	}
	o := s.keepings[i]
	if o.table == Nil {
		x = s.staticName(o.key.Num().Int())
		return x, string(s.twinName([]byte(x)))
	}
	name := s.vm.Bytes(o.key)
	return s.field(o.table, name), s.field(o.table, s.twinName(name))
}

func (s *Survey) staticName(index int) string {
	for name, i := range s.main.scope {
		if i == index {
			return name
		}
	}
	return "?"
}

func (s *Survey) field(table Value, name []byte) string {
	if table == s.vm.globals {
		return string(name)
	}
	return s.pathTo(table) + "." + string(name)
}

// pathTo looks only among the tables that were met earlier, so it never goes round a cycle.
func (s *Survey) pathTo(table Value) string {
	if i := slices.IndexFunc(s.vm.statics, func(v Value) bool { return s.vm.unbox(v) == table }); i >= 0 {
		return s.staticName(i)
	}
	for _, o := range s.queue {
		if o.Value == table {
			break
		} else if o.tag() != TypeTable {
			continue
		}
		t := s.vm.table(o.Value)
		if i := slices.Index(s.vm.arrayOf(t)[:t.length], table); i >= 0 {
			return fmt.Sprintf("%s[%d]", s.pathTo(o.Value), i+1)
		}
		for _, n := range s.vm.nodesOf(t) {
			if n.value == table && n.key.tag() == TypeString {
				return s.field(o.Value, s.vm.Bytes(n.key))
			} else if n.value == table && n.key.IsNumber() {
				return fmt.Sprintf("%s[%d]", s.pathTo(o.Value), n.key.Num().Int())
			}
		}
	}
	return "?"
}
