package lockstep

import (
	"bytes"
	"encoding/json"
)

// object is a JSON object that keeps its keys in the order in which they were put.
type object []member

// member with no key is a struct or a map whose own members are spliced in.
type member struct {
	key   string
	value any
}

func (o *object) put(key string, value any) { *o = append(*o, member{key, value}) }

func (o *object) splice(members any) {
	if members != nil {
		o.put("", members)
	}
}

// MarshalJSON implements [json.Marshaler].
func (o object) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, m := range o {
		var one any = map[string]any{m.key: m.value}
		if m.key == "" {
			one = m.value
		}
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(one); err != nil {
			return nil, err
		}
		if inner := text.Bytes()[len("{") : text.Len()-len("}\n")]; len(inner) > 0 {
			members = append(members, inner)
		}
	}
	return append(append([]byte{'{'}, bytes.Join(members, []byte{','})...), '}'), nil
}
