package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/viewer"
)

// viewerFlags keep the variables of smartfrog/pico8-mcp, so that its users keep their settings.
type viewerFlags struct {
	Viewer      bool `env:"PICO8_MCP_VIEWER" default:"true" negatable:"" help:"Serve the viewer. Default: on."`
	ViewerPort  int  `env:"PICO8_MCP_VIEWER_PORT" default:"7864" placeholder:"N" help:"The viewer's port on 127.0.0.1; when it is busy, a free one. Default: ${default}."`
	ViewerChunk int  `env:"PICO8_MCP_VIEWER_CHUNK" default:"15" placeholder:"N" help:"The most frames between two pictures of a long step. Default: ${default}."`
}

// ignoreEmptyVariables makes a variable that a client's settings left blank count as unset.
func ignoreEmptyVariables() {
	for _, name := range []string{"PICO8_MCP_VIEWER", "PICO8_MCP_VIEWER_PORT", "PICO8_MCP_VIEWER_CHUNK", "PLAYHEAD_MEMORY"} {
		if os.Getenv(name) == "" {
			_ = os.Unsetenv(name)
		}
	}
}

// startViewed starts a host, and its viewer on a listener of its own. The caller calls stop.
func (f *hostFlags) startViewed(ctx context.Context) (h *host.Host, stop func(), err error) {
	if !f.Viewer {
		h, err = f.startHost()
		return h, func() { h.Close() }, err
	}
	listener, err := listenForViewer(ctx, f.ViewerPort)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	h, page, err := f.startWithViewer(ctx, listener.Addr().String(), nil)
	if err != nil {
		cancel()
		return nil, nil, errors.Join(err, listener.Close())
	}
	go func() {
		if err := serveUntilDone(ctx, listener, page); err != nil {
			fmt.Fprintln(os.Stderr, "The viewer has stopped:", err)
		}
	}()
	return h, func() {
		cancel()
		h.Close()
	}, nil
}

func listenForViewer(ctx context.Context, port int) (net.Listener, error) {
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("the viewer's port is %d; give 1 to 65535, or 0 for a free one", port)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil && port != 0 {
		return listenForViewer(ctx, 0)
	}
	return listener, err
}

// startWithViewer starts a host, and returns the viewer that is to be served at an address.
// names are as in [viewer.Config]. The viewer lasts until ctx ends, and the caller closes the host.
func (f *hostFlags) startWithViewer(ctx context.Context, address string, names []string) (*host.Host, http.Handler, error) {
	if !f.Viewer {
		h, err := f.startHost()
		return h, http.NotFoundHandler(), err
	}
	const mostChunk = 1 << 20
	if f.ViewerChunk < 1 || f.ViewerChunk > mostChunk {
		return nil, nil, fmt.Errorf("the viewer's chunk is %d; give 1 to %d frames", f.ViewerChunk, mostChunk)
	}
	token := rand.Text()
	h, err := f.startHostWith(host.Config{ViewerURL: viewer.Link(address, token), ViewerChunk: uint32(f.ViewerChunk)})
	if err != nil {
		return nil, nil, err
	}
	return h, viewer.New(ctx, h, viewer.Config{Token: token, Names: names}), nil
}

// announceViewer keeps off standard output, which may be carrying MCP.
func announceViewer(h *host.Host) {
	if link := h.Status().ViewerURL; link != "" {
		fmt.Fprintln(os.Stderr, "Watch and take over at", link)
	}
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
