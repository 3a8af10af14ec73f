package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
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

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		key, _ := marshal(m.Key) // a string always encodes
		value, err := marshal(m.Value)
		if err != nil {
			return nil, err
		}
		members[i] = slices.Concat(key, []byte{':'}, value)
	}
	return slices.Concat([]byte{'{'}, bytes.Join(members, []byte{','}), []byte{'}'}), nil
}

// UnmarshalJSON implements [json.Unmarshaler]. Each value stays JSON, as a [json.RawMessage].
func (o *Object) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return errors.New("it is not a JSON object")
	}
	for *o = nil; decoder.More(); {
		var value json.RawMessage
		key, err := decoder.Token()
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		name, _ := key.(string)
		*o = append(*o, Member{name, value})
	}
	_, err := decoder.Token()
	return err
}
