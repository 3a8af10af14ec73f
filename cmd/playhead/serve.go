package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/playhead-dev/playhead/host"
)

type serveCmd struct {
	HTTP string `name:"http" placeholder:"ADDR" help:"Serve streamable HTTP at /mcp on this address, such as 127.0.0.1:7865. With only a port, on loopback."`
}

func (c *serveCmd) Run(ctx context.Context, flags *hostFlags) error {
	h, err := flags.startHost()
	if err != nil {
		return err
	}
	defer h.Close()
	if c.HTTP == "" {
		return h.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	return serveHTTP(ctx, h, c.HTTP)
}

func serveHTTP(ctx context.Context, h *host.Host, address string) error {
	name, port, err := net.SplitHostPort(address)
	if _, notPort := strconv.Atoi(address); notPort == nil {
		name, port, err = "", address, nil
	}
	if err != nil {
		return fmt.Errorf("--http %s is not an address; give HOST:PORT, such as 127.0.0.1:7865", address)
	}
	name = cmp.Or(name, "127.0.0.1")
	token, err := httpToken()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(name, port))
	if err != nil {
		return fmt.Errorf("%w; give --http another address, or port 0 for a free one", err)
	}
	names := []string{name}
	if net.ParseIP(name).IsUnspecified() {
		name = "127.0.0.1"
		if machine, err := os.Hostname(); err == nil {
			names = append(names, machine, machine+".local")
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", h.Handler(token, names...))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if err := printClientEntry("http://"+net.JoinHostPort(name, port)+"/mcp", token); err != nil {
		return err
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// printClientEntry prints only JSON on standard output, so that it can be saved.
func printClientEntry(url, token string) error {
	fmt.Fprintf(os.Stderr, "Serving MCP at %s. The entry for your client:\n", url)
	entry := map[string]any{"type": "http", "url": url, "headers": map[string]string{"Authorization": "Bearer " + token}}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{"mcpServers": map[string]any{"playhead": entry}})
}
