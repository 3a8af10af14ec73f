package tool

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Object is a JSON object that keeps its members in the order in which they were put.
type Object []Member

// Member is one key of an [Object], with its value.
type Member struct {
	Key   string
	Value any
}

// Obj makes an object of keys and values in turn.
func Obj(keysAndValues ...any) Object {
	o := make(Object, 0, len(keysAndValues)/2+4)
	for pair := range slices.Chunk(keysAndValues, 2) {
		o = append(o, Member{pair[0].(string), pair[1]})
	}
	return o
}

// Put sets a member. A new one goes last.
func (o *Object) Put(key string, value any) {
	if i := slices.IndexFunc(*o, func(m Member) bool { return m.Key == key }); i >= 0 {
		(*o)[i].Value = value
	} else {
		*o = append(*o, Member{key, value})
	}
}

// Merge puts each member of a value that encodes as an object, such as a struct. Any other adds none.
func (o *Object) Merge(value any) {
	members, ok := value.(Object)
	if text, err := marshal(value); !ok && err == nil {
		_ = members.UnmarshalJSON(text)
	}
	for _, m := range members {
		o.Put(m.Key, m.Value)
	}
}

// Games put any bytes in their strings and keys.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true)}

// MarshalJSON implements [encoding/json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := jsontext.NewEncoder(&text, lenient...)
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, m := range o {
		value, failure := marshal(m.Value)
		if err = errors.Join(err, failure, encoder.WriteToken(jsontext.String(m.Key))); err != nil {
			return nil, err
		}
		err = encoder.WriteValue(value)
	}
	err = errors.Join(err, encoder.WriteToken(jsontext.EndObject))
	return bytes.TrimSpace(text.Bytes()), err
}

// UnmarshalJSON implements [encoding/json.Unmarshaler]. Each value stays JSON, as a [jsontext.Value].
func (o *Object) UnmarshalJSON(text []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient...)
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return errors.New("it is not a JSON object")
	}
	for *o = nil; decoder.PeekKind() != '}'; {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		*o = append(*o, Member{key, value.Clone()})
	}
	return nil
}
