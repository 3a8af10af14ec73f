package godot

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
)

var client = &http.Client{Timeout: 8 * time.Second}

// request is one that a game's HTTPRequest makes.
type request struct {
	Key     string   `json:"key"`
	IsFirst bool     `json:"first"`
	Method  string   `json:"method"`
	URL     string   `json:"url"`
	Headers []string `json:"headers"`
	Body    []byte   `json:"body"`
}

// response has the status 0 if nothing answered.
type response struct {
	Status  int      `json:"status"`
	Headers []string `json:"headers,omitempty"`
	Body    []byte   `json:"body,omitempty"`
}

// request sends one only in a frame's first playing, and gives every later one the same answer.
func (l *launch) request(line json.RawMessage) (any, error) {
	var asked request
	if err := json.Unmarshal(line, &asked); err != nil {
		return nil, err
	}
	var send func() ([]byte, error)
	if asked.IsFirst && !l.options.Offline {
		send = asked.send
	}
	if kept, err := l.Files.Remember(asked.Key, send); err == nil {
		return json.RawMessage(kept), nil
	}
	return response{}, nil
}

func (r *request) send() ([]byte, error) {
	sent := game.Request{Method: r.Method, URL: r.URL, Headers: http.Header{}, Body: r.Body}
	for _, header := range r.Headers {
		name, value, _ := strings.Cut(header, ":")
		sent.Headers.Add(name, strings.TrimSpace(value))
	}
	got, err := sent.Send(client)
	if err != nil {
		return nil, err
	}
	answer := response{Status: got.Status, Body: got.Body}
	for _, name := range slices.Sorted(maps.Keys(got.Headers)) {
		for _, value := range got.Headers[name] {
			answer.Headers = append(answer.Headers, name+": "+value)
		}
	}
	return json.Marshal(answer)
}
