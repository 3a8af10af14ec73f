package godot

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
)

const requestTime = 8 * time.Second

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
	ctx, cancel := context.WithTimeout(context.Background(), requestTime)
	defer cancel()
	sent, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	for _, header := range r.Headers {
		name, value, _ := strings.Cut(header, ":")
		sent.Header.Add(name, strings.TrimSpace(value))
	}
	got, err := http.DefaultClient.Do(sent)
	if err != nil {
		return nil, err
	}
	defer got.Body.Close()
	answer := response{Status: got.StatusCode}
	for _, name := range slices.Sorted(maps.Keys(got.Header)) {
		for _, value := range got.Header[name] {
			answer.Headers = append(answer.Headers, name+": "+value)
		}
	}
	if answer.Body, err = io.ReadAll(http.MaxBytesReader(nil, got.Body, game.MaxFileSize)); err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}
