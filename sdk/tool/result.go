package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"strings"
)

// Result is a tool's answer, ready for the wire. It shares no memory with the
// values that it was made from.
type Result struct {
	// Text is one compact JSON object or, for a refusal, one line.
	Text string
	// Images are PNG files. An action may return a file of any kind here.
	Images [][]byte
	// IsError marks a refusal or a failure.
	IsError bool
}

// JSON makes a result of value, which must encode as a JSON object, and of
// pictures. Text past [MaxText] is cut as by [Shorten]. A picture wider than
// [MaxWidth] is scaled down, and the object gains the first such one's [Size].
func JSON(value any, pictures ...image.Image) (*Result, error) {
	text, err := marshal(value)
	if err != nil {
		return nil, fmt.Errorf("internal error: encoding the result: %w", err)
	}
	if text[0] != '{' {
		return nil, fmt.Errorf("internal error: the result is a %T, not a JSON object", value)
	}
	result, sized := &Result{}, false
	for _, picture := range pictures {
		picture, size := Fit(picture)
		if size.Scale != 1 && !sized {
			text, sized = withMembers(text, size), true
		}
		encoded, err := EncodePNG(picture)
		if err != nil {
			return nil, fmt.Errorf("internal error: encoding a picture: %w", err)
		}
		result.Images = append(result.Images, encoded)
	}
	result.Text = Shorten(string(text))
	return result, nil
}

// Failure is [JSON] marked as an error: the tool ran, and what it ran failed.
func Failure(value any, pictures ...image.Image) (*Result, error) {
	result, err := JSON(value, pictures...)
	if err == nil {
		result.IsError = true
	}
	return result, err
}

// Put adds a member to a result that [JSON] or [Failure] made.
func (r *Result) Put(key string, value any) {
	r.Text = Shorten(string(withMembers([]byte(r.Text), Obj(key, value))))
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// Refusal is the result for an error: one line of text.
func Refusal(err error) *Result {
	line := lineBreaks.Replace(strings.ToValidUTF8(strings.TrimSpace(err.Error()), "\uFFFD"))
	return &Result{Text: Shorten(line), IsError: true}
}

// marshal is json.Marshal that leaves <, > and & as they are.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// withMembers adds a struct's or an object's members to an encoded object.
func withMembers(object []byte, more any) []byte {
	var members Object
	_ = members.UnmarshalJSON(object) // this package encoded it
	members.Merge(more)
	text, _ := members.MarshalJSON() // each value is JSON, or plain data
	return text
}
