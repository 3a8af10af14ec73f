package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// kind is a JSON Schema type.
type kind string

const (
	kindBoolean kind = "boolean"
	kindInteger kind = "integer"
	kindNumber  kind = "number"
	kindString  kind = "string"
	kindArray   kind = "array"
	kindObject  kind = "object"
)

// param is the declaration of one value: an argument, a part of one, or the
// whole argument object.
type param struct {
	name      string
	kind      kind
	typ       reflect.Type // never a pointer
	index     []int        // of its field in the enclosing struct
	help, doc string
	required  bool
	scalar    bool // a string that also takes true and false
	fallback  any  // the default, as a client might send it
	min, max  *float64
	enum      []string
	item      *param   // of an array
	fields    []*param // of an object
	open      bool     // an object that takes any keys
	slot      []int    // the inline field of interface type, if there is one
	slotType  reflect.Type
}

var rawMessage = reflect.TypeFor[json.RawMessage]()

func declare(typ reflect.Type, refinements []Refinement) (*param, error) {
	if typ.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the arguments are a %s; use a struct", typ)
	}
	args, err := newParam(typ)
	if err != nil {
		return nil, err
	}
	for _, refinement := range refinements {
		if err := refinement.apply(args); err != nil {
			return nil, err
		}
	}
	return args, args.checkDefaults()
}

func newParam(typ reflect.Type) (p *param, err error) {
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	p = &param{typ: typ}
	switch zero := reflect.Zero(typ); {
	case typ == rawMessage, typ == reflect.TypeFor[map[string]any]():
		p.kind, p.open = kindObject, true
	case typ.Kind() == reflect.Bool:
		p.kind = kindBoolean
	case zero.CanInt(), zero.CanUint():
		p.kind = kindInteger
	case zero.CanFloat():
		p.kind = kindNumber
	case typ.Kind() == reflect.String:
		p.kind = kindString
	case typ.Kind() == reflect.Slice, typ.Kind() == reflect.Array:
		p.kind = kindArray
		if typ.Kind() == reflect.Array {
			p.min, p.max = new(float64(typ.Len())), new(float64(typ.Len()))
		}
		p.item, err = newParam(typ.Elem())
	case typ.Kind() == reflect.Struct:
		p.kind = kindObject
		err = p.addFields(typ, nil)
	default:
		err = fmt.Errorf("%s has no plain JSON type", typ)
	}
	return p, err
}

// addFields adds the fields of the struct that lies at index within p's own.
func (p *param) addFields(typ reflect.Type, index []int) error {
	for field := range typ.Fields() {
		if err := p.addField(field, slices.Concat(index, field.Index)); err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return nil
}

func (p *param) addField(field reflect.StructField, index []int) error {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	inline := name == "" && (field.Anonymous || options == "inline")
	switch {
	case inline && field.Type.Kind() == reflect.Struct:
		return p.addFields(field.Type, index)
	case inline && field.Type.Kind() == reflect.Interface:
		p.slot = index
		return nil
	case inline:
		return errors.New("only a struct or an interface can be inline")
	case name == "-" || !field.IsExported():
		return nil
	case name == "":
		return errors.New("it needs a json tag with its name")
	case p.field(name) != nil:
		return fmt.Errorf("%s is declared twice", name)
	}
	child, err := newParam(field.Type)
	if err != nil {
		return err
	}
	child.name, child.index = name, index
	p.fields = append(p.fields, child)
	return child.readTags(field.Tag)
}

func (p *param) readTags(tag reflect.StructTag) error {
	p.help, p.doc = tag.Get("help"), tag.Get("doc")
	p.required = tag.Get("required") == "true"
	p.scalar = tag.Get("scalar") == "true"
	if text, ok := tag.Lookup("default"); ok {
		p.fallback = text
	}
	if text, ok := tag.Lookup("enum"); ok {
		p.leaf().enum = strings.Split(text, ",")
	}
	for key, bound := range map[string]**float64{"min": &p.min, "max": &p.max} {
		if text, ok := tag.Lookup(key); ok {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			*bound = &value
		}
	}
	return nil
}

// checkDefaults makes sure that every default passes its own checks.
func (p *param) checkDefaults() error {
	if p.fallback != nil {
		if _, err := p.defaultValue(); err != nil {
			return fmt.Errorf("the default is wrong: %w", err)
		}
	}
	for _, field := range p.leaf().fields {
		if err := field.checkDefaults(); err != nil {
			return err
		}
	}
	return nil
}

func (p *param) defaultValue() (json.RawMessage, error) {
	value := reflect.New(p.typ)
	if err := p.set(value.Elem(), p.fallback, p.name); err != nil {
		return nil, err
	}
	return marshal(value.Interface())
}

// leaf is p, or the item at the bottom of p's arrays.
func (p *param) leaf() *param {
	for p.item != nil {
		p = p.item
	}
	return p
}

func (p *param) field(name string) *param {
	for _, field := range p.fields {
		if field.name == name {
			return field
		}
	}
	return nil
}
