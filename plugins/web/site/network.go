package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
)

// client leaves redirects to the browser, so that each step is asked for, and judged, on its own.
var client = &http.Client{
	Timeout:       14 * time.Second, // the page waits for 15
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func send(method, address string, headers map[string]string, body []byte) (Answer, error) {
	request := game.Request{Method: method, URL: address, Headers: http.Header{}, Body: body}
	for name, value := range headers {
		request.Headers.Set(name, value)
	}
	response, err := request.Send(client)
	return Answer(response), err
}

const (
	// asStylesheet ends the address of a file that is wanted as CSS. Vite otherwise makes a module of it.
	asStylesheet = "#css"
	// otherStatus is how a file's problem keeps an answer that is not the file: a status, and where it leads.
	otherStatus = "the server answers %d %q"
)

// ReadFromServer is the [game.Engine.Disk] of a game on a dev server.
func ReadFromServer(address string) ([]byte, error) {
	accept := "*/*"
	if strings.HasSuffix(address, asStylesheet) {
		accept = "text/css"
	}
	answer, err := send(http.MethodGet, address, map[string]string{"Accept": accept}, nil)
	if err == nil && answer.Status != http.StatusOK {
		err = fmt.Errorf(otherStatus, answer.Status, answer.Headers.Get("Location"))
	}
	return answer.Body, err
}

func (s *Site) fromServer(address string) (answer Answer, err error) {
	if answer.Body, err = s.files.ReadFile(address); err == nil {
		answer.Status = http.StatusOK
		return answer, nil
	}
	var location string
	if _, scanErr := fmt.Sscanf(err.Error(), otherStatus, &answer.Status, &location); scanErr != nil {
		return answer, err
	}
	answer.Headers = http.Header{"Location": {location}}
	return answer, nil
}

// fromOutside keeps one answer for a file, such as a library, and one for each time that a script makes a request.
func (s *Site) fromOutside(request Request) (answer Answer, err error) {
	key := request.Method + " " + request.URL
	if request.Method != http.MethodGet || request.Kind == "XHR" || request.Kind == "Fetch" {
		key += fmt.Sprintf(" %.8x", sha256.Sum256(request.Body))
		s.mu.Lock()
		s.sent[key]++
		key += fmt.Sprint(" #", s.sent[key])
		s.mu.Unlock()
	}
	var get func() ([]byte, error)
	if s.MayReachOut.Load() {
		get = func() ([]byte, error) {
			answer, err := send(request.Method, request.URL, request.Headers, request.Body)
			head, _ := json.Marshal(answer) // plain data
			return bytes.Join([][]byte{head, answer.Body}, []byte("\n")), err
		}
	}
	kept, err := s.files.Remember(key, get)
	if get == nil && errors.Is(err, fs.ErrNotExist) {
		return answer, errors.New("it was not sent, as only new play sends requests")
	} else if err != nil {
		return answer, err
	}
	head, body, _ := bytes.Cut(kept, []byte("\n"))
	err = json.Unmarshal(head, &answer)
	answer.Body = body
	return answer, err
}
