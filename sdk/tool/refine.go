package tool

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Refinement adds to a declaration what is known only at run time. A path
// names an argument or a part of one: "buttons", "mouse.x", "steps[].buttons".
// Refinements apply in order.
type Refinement struct {
	apply func(args *param) error
}

// Enum limits a string, or the strings of a list, to the given values.
func Enum(path string, values ...string) Refinement {
	return refine(path, func(_, p *param) { p.leaf().enum = values })
}

// Range limits a number, or the length of a list.
func Range(path string, least, most float64) Refinement {
	return refine(path, func(_, p *param) { p.min, p.max = &least, &most })
}

// Default sets the value of an omitted argument, written as in a default tag.
func Default(path, value string) Refinement {
	return refine(path, func(_, p *param) { p.fallback = value })
}

// Help replaces an argument's help.
func Help(path, text string) Refinement {
	return refine(path, func(_, p *param) { p.help = text })
}

// Require refuses a call without an argument.
func Require(path string) Refinement {
	return refine(path, func(_, p *param) { p.required = true })
}

// Rename changes an argument's name. Later refinements use the new one.
func Rename(path, name string) Refinement {
	return refine(path, func(_, p *param) { p.name = name })
}

// After puts an argument behind one beside it, wherever they are listed.
func After(path, other string) Refinement {
	return refine(path, func(parent, p *param) {
		parent.fields = slices.DeleteFunc(parent.fields, func(field *param) bool { return field == p })
		parent.fields = slices.Insert(parent.fields, slices.Index(parent.fields, parent.field(other))+1, p)
	})
}

// Omit takes an argument out of the tool. Its field keeps the zero value.
func Omit(path string) Refinement {
	return refine(path, func(parent, p *param) {
		parent.fields = slices.DeleteFunc(parent.fields, func(field *param) bool { return field == p })
	})
}

// Inline adds the fields of example, a struct or a pointer to one, to the
// arguments. They arrive as a pointer to a new struct of that type, in the
// field declared as
//
//	Extra any `json:",inline"`
//
// A struct whose type is known, or is a type parameter, needs only that tag.
func Inline(example any) Refinement {
	return Refinement{func(args *param) error {
		if args.slot == nil || args.slotType != nil {
			return errors.New(`Inline needs a free field of type any, tagged json:",inline"`)
		}
		args.slotType = reflect.TypeOf(example)
		if args.slotType.Kind() == reflect.Pointer {
			args.slotType = args.slotType.Elem()
		}
		return args.addFields(args.slotType, args.slot)
	}}
}

func refine(path string, change func(parent, p *param)) Refinement {
	return Refinement{func(p *param) error {
		var parent *param
		for name := range strings.SplitSeq(strings.ReplaceAll(path, "[]", ""), ".") {
			parent = p.leaf()
			if p = parent.field(name); p == nil {
				return fmt.Errorf("there is no argument %s to refine", path)
			}
		}
		change(parent, p)
		return nil
	}}
}
