package game

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// Request is one that a game makes over HTTP. Its engine keeps the answer by [Files.Remember].
type Request struct {
	Method, URL string
	Headers     http.Header
	Body        []byte
}

// Response is what a [Request] got. Its body is unpacked, and has at most [MaxFileSize] bytes.
type Response struct {
	Status  int
	Headers http.Header
	Body    []byte
}

// Send makes the request. The client says how long it may take, and whether it follows redirects.
func (r Request) Send(client *http.Client) (Response, error) {
	request, err := http.NewRequest(r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Response{}, err
	}
	if r.Headers != nil {
		request.Header = r.Headers.Clone()
	}
	request.Header.Del("Accept-Encoding") // the client then unpacks the answer
	got, err := client.Do(request)
	if err != nil {
		return Response{}, errors.Unwrap(err) // without the address, which the caller has
	}
	defer got.Body.Close()
	body, err := io.ReadAll(io.LimitReader(got.Body, MaxFileSize+1))
	if len(body) > MaxFileSize {
		return Response{}, fmt.Errorf("it is over %d MB", MaxFileSize>>20)
	}
	return Response{got.StatusCode, got.Header, body}, err
}
