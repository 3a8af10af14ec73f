package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// BadArguments is the refusal for a wrong value, for the checks that only a
// handler can make. Name the argument, and say what would work.
func BadArguments(format string, args ...any) error {
	return fmt.Errorf("bad arguments: "+format, args...)
}

type unknownArgumentError struct {
	path string
	in   *param
}

func (e *unknownArgumentError) Error() string {
	takes := "no arguments"
	if len(e.in.fields) > 0 {
		names := make([]string, len(e.in.fields))
		for i, field := range e.in.fields {
			names[i] = field.name
		}
		takes = strings.Join(names, ", ")
	}
	return fmt.Sprintf("no such argument: %s. It takes: %s", cut(e.path, maxQuoted), takes)
}

// maxQuoted is how many bytes of a wrong value a refusal repeats.
const maxQuoted = 80

// parse checks a tool's arguments, and returns a pointer to its filled struct.
func (p *param) parse(toolName string, arguments []byte) (any, error) {
	var given any = map[string]any{}
	if text := bytes.TrimSpace(arguments); len(text) > 0 && string(text) != "null" {
		var ok bool
		if given, ok = decode(text); !ok {
			return nil, BadArguments("they are not valid JSON")
		}
	}
	args := reflect.New(p.typ)
	err := p.set(args.Elem(), given, "")
	if _, unknown := errors.AsType[*unknownArgumentError](err); unknown && toolName != "" {
		err = fmt.Errorf("%s: %w", toolName, err)
	}
	return args.Interface(), err
}

// decode reads one JSON value, keeping numbers as they were written.
func decode(text []byte) (value any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil && decoder.InputOffset() == int64(len(text))
}

// set checks a decoded JSON value and stores it in target.
func (p *param) set(target reflect.Value, given any, path string) error {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(p.typ))
		target = target.Elem()
	}
	switch value := p.coerce(given).(type) {
	case map[string]any:
		if p.kind == kindObject {
			return p.setObject(target, value, path)
		}
	case []any:
		if p.kind == kindArray {
			return p.setArray(target, value, path)
		}
	case json.Number:
		if p.setNumber(target, string(value)) {
			return nil
		}
	case string:
		if p.kind == kindString && (p.enum == nil || slices.Contains(p.enum, value)) {
			target.SetString(value)
			return nil
		}
	case bool:
		if p.kind == kindBoolean {
			target.SetBool(value)
			return nil
		}
	}
	if path == "" {
		path = "the arguments"
	}
	quoted, _ := marshal(given) // it came from JSON
	return BadArguments("%s must be %s, not %s", path, p.expectation(), cut(string(quoted), maxQuoted))
}

// coerce undoes what clients do to values: they quote what is not a string,
// and leave the quotes off a string that looks like a number.
func (p *param) coerce(given any) any {
	if number, ok := given.(json.Number); ok && p.kind == kindString {
		return string(number)
	}
	if flag, ok := given.(bool); ok && p.scalar {
		return strconv.FormatBool(flag)
	}
	text, ok := given.(string)
	if !ok || p.kind == kindString {
		return given
	}
	text = strings.TrimSpace(text)
	switch {
	case p.kind == kindInteger, p.kind == kindNumber:
		return json.Number(text)
	case p.kind == kindBoolean:
		text = strings.ToLower(text)
	case p.kind == kindArray && p.item.kind == kindString && text != "" && text[0] != '[':
		return []any{given}
	}
	if value, ok := decode([]byte(text)); ok {
		return value
	}
	return given
}

func (p *param) setObject(target reflect.Value, given map[string]any, path string) error {
	if p.open {
		if p.typ != rawMessage {
			target.Set(reflect.ValueOf(given))
			return nil
		}
		text, err := marshal(given)
		target.SetBytes(text)
		return err
	}
	if path != "" {
		path += "."
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if p.field(name) == nil {
			return &unknownArgumentError{path + name, p}
		}
	}
	if p.slotType != nil {
		target.FieldByIndex(p.slot).Set(reflect.New(p.slotType))
	}
	for _, field := range p.fields {
		value := given[field.name]
		if value == nil {
			value = field.fallback
		}
		if value == nil && field.required {
			return BadArguments("%s%s is required: give %s", path, field.name, field.expectation())
		}
		if value != nil {
			if err := field.set(fieldAt(target, field.index), value, path+field.name); err != nil {
				return err
			}
		}
	}
	return nil
}

// fieldAt is FieldByIndex that also steps through the interface of [Inline].
func fieldAt(value reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if value.Kind() == reflect.Interface {
			value = value.Elem().Elem()
		}
		value = value.Field(i)
	}
	return value
}

func (p *param) setArray(target reflect.Value, given []any, path string) error {
	if !p.inRange(float64(len(given))) {
		return BadArguments("%s must be %s; it has %d", path, p.expectation(), len(given))
	}
	if target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(p.typ, len(given), len(given)))
	}
	for i, item := range given {
		if err := p.item.set(target.Index(i), item, path+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	return nil
}

func (p *param) setNumber(target reflect.Value, text string) bool {
	if p.kind == kindNumber {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || !p.inRange(value) || target.OverflowFloat(value) {
			return false
		}
		target.SetFloat(value)
		return true
	}
	value, ok := parseInteger(text)
	switch {
	case p.kind != kindInteger, !ok, !p.inRange(float64(value)):
		return false
	case target.CanInt() && !target.OverflowInt(value):
		target.SetInt(value)
	case target.CanUint() && value >= 0 && !target.OverflowUint(uint64(value)):
		target.SetUint(uint64(value))
	default:
		return false
	}
	return true
}

// parseInteger reads 30, 30.0, 3e1 or 0x1e. A leading zero does not mean octal.
func parseInteger(text string) (int64, bool) {
	base := 10
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	if value, err := strconv.ParseInt(text, base, 64); err == nil {
		return value, true
	}
	value, err := strconv.ParseFloat(text, 64)
	return int64(value), err == nil && value == math.Trunc(value) && math.Abs(value) < 1<<53
}

func (p *param) inRange(value float64) bool {
	return (p.min == nil || value >= *p.min) && (p.max == nil || value <= *p.max)
}

// declared holds the *param of each type that [Parse] has met.
var declared sync.Map

// Parse checks a JSON object as a tool with those arguments would, and fills in the struct that into
// points to, defaults included.
func Parse(object []byte, into any) error {
	target := reflect.ValueOf(into).Elem()
	p, isKnown := declared.Load(target.Type())
	if !isKnown {
		args, err := declare(target.Type(), nil)
		if err != nil {
			return err
		}
		p, _ = declared.LoadOrStore(target.Type(), args)
	}
	parsed, err := p.(*param).parse("", object)
	if err == nil {
		target.Set(reflect.ValueOf(parsed).Elem())
	}
	return err
}
