package peer

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

// serve returns the port of a server that answers with what IsOwner says.
func serve(t *testing.T, address string) (port int) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skipf("this machine has no %s: %v", address, err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, IsOwner(r)) })}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().(*net.TCPAddr).Port
}

func ask(t *testing.T, client *http.Client, host string, port int) string {
	response, err := client.Get(fmt.Sprintf("http://%s:%d", host, port))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func TestTheOwnerIsKnown(t *testing.T) {
	for listens, dialed := range map[string]string{"127.0.0.1": "127.0.0.1", "[::1]": "[::1]", "": "127.0.0.1"} {
		t.Run(listens, func(t *testing.T) {
			if got := ask(t, &http.Client{}, dialed, serve(t, listens+":0")); got != "true" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestALoopbackAddressIsNotEnough(t *testing.T) {
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.RemoteAddr = "127.0.0.1:50000"
	if IsOwner(request) {
		t.Error("a request with no connection is the owner's")
	}
}
