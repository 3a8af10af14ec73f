//go:build !nomcp

package inapp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	endpoint = "/mcp"
	// closeTime is how long replies under way get when the app closes.
	closeTime = time.Second
)

// Listen serves MCP on a port of 127.0.0.1 until [App.Close], and returns the
// URL. Port 0 picks a free one. With the build tag nomcp it logs a warning and
// does nothing.
func (a *App) Listen(port int) (url string, err error) {
	if a.stopServer.Load() != nil {
		return "", errors.New("the app is listening already")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return "", fmt.Errorf("the MCP server cannot start: %w; choose another port, or 0 for a free one", err)
	}
	server := &http.Server{Handler: guard(&rpcServer{tools: newToolbox(a)}), ReadHeaderTimeout: 10 * time.Second}
	a.stopServer.Store(new(func() {
		ctx, cancel := context.WithTimeout(context.Background(), closeTime)
		defer cancel()
		_ = server.Shutdown(ctx) // Close ends what is left
		_ = server.Close()
		_ = listener.Close() // Serve may not have begun
	}))
	go func() { _ = server.Serve(listener) }() // it ends when the app closes
	return "http://" + listener.Addr().String() + endpoint, nil
}

// guard refuses what a web page could send: a request from another origin, or
// one for a name that was pointed at this machine.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := (&url.URL{Host: r.Host}).Hostname()
		address, _ := netip.ParseAddr(name)
		switch origin := r.Header.Get("Origin"); {
		case !address.IsLoopback() && !strings.EqualFold(name, "localhost"):
			http.Error(w, "the Host is not this app; use 127.0.0.1 or localhost", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "requests from a page of another origin are refused", http.StatusForbidden)
		case r.Method != http.MethodPost || r.URL.Path != endpoint:
			http.Error(w, "only POST "+endpoint+" is served", http.StatusNotFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
