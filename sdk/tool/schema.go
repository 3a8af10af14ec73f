package tool

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is the JSON Schema of the tool's arguments. Each property has one
// plain type. It leaves out additionalProperties, which some clients reject;
// [Tool.Run] refuses unknown arguments all the same.
func (t *Tool) Schema() *jsonschema.Schema {
	return t.args.schema()
}

func (p *param) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: string(p.kind), Description: p.help}
	if p.fallback != nil {
		schema.Default, _ = p.defaultValue() // checked when declared
	}
	for _, value := range p.enum {
		schema.Enum = append(schema.Enum, value)
	}
	switch p.kind {
	case kindInteger, kindNumber:
		schema.Minimum, schema.Maximum = p.min, p.max
	case kindArray:
		schema.Items = p.item.schema()
		schema.MinItems, schema.MaxItems = count(p.min), count(p.max)
	case kindObject:
		schema.Properties = map[string]*jsonschema.Schema{}
		for _, field := range p.fields {
			schema.Properties[field.name] = field.schema()
			schema.PropertyOrder = append(schema.PropertyOrder, field.name)
			if field.required {
				schema.Required = append(schema.Required, field.name)
			}
		}
	}
	return schema
}

func count(bound *float64) *int {
	if bound == nil {
		return nil
	}
	return new(int(*bound))
}

// expectation says in words which values pass: "an integer from 1 to 4".
func (p *param) expectation() string {
	switch p.kind {
	case kindBoolean:
		return "true or false"
	case kindInteger:
		least, most := p.integerRange()
		return "an integer" + span(least, most, " from ")
	case kindNumber:
		return "a number" + span(p.min, p.max, " from ")
	case kindArray:
		length := span(p.min, p.max, " of ")
		if length == "" {
			length = " of"
		}
		list := "a list" + length + " " + string(p.item.kind) + "s"
		if p.item.enum != nil {
			list += " out of " + strings.Join(p.item.enum, ", ")
		}
		return list
	case kindObject:
		return "an object"
	}
	if p.enum != nil {
		return "one of " + strings.Join(p.enum, ", ")
	}
	return "a string"
}

// integerRange is the declared range, narrowed to what the field can hold.
func (p *param) integerRange() (least, most *float64) {
	least, most = p.min, p.max
	unsigned, bits := reflect.Zero(p.typ).CanUint(), p.typ.Bits()
	if least == nil && unsigned {
		least = new(0.0)
	}
	if bits == 64 {
		return least, most
	}
	if !unsigned {
		bits--
	}
	if least == nil {
		least = new(-math.Ldexp(1, bits))
	}
	if most == nil {
		most = new(math.Ldexp(1, bits) - 1)
	}
	return least, most
}

func span(least, most *float64, lead string) string {
	format := func(bound *float64) string { return strconv.FormatFloat(*bound, 'f', -1, 64) }
	switch {
	case least == nil && most == nil:
		return ""
	case least == nil:
		return " of at most " + format(most)
	case most == nil:
		return " of at least " + format(least)
	case *least == *most:
		return " of exactly " + format(least)
	}
	return lead + format(least) + " to " + format(most)
}
