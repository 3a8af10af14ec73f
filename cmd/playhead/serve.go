package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
)

type serveCmd struct {
	HTTP string `name:"http" placeholder:"ADDR" help:"Serve streamable HTTP at /mcp on this address, such as 127.0.0.1:7865. With only a port, on loopback."`
}

func (c *serveCmd) Run(ctx context.Context, flags *hostFlags) error {
	if flags.stateDir = stateFolder(); c.HTTP != "" {
		return serveHTTP(ctx, flags, c.HTTP)
	}
	h, stop, err := flags.startViewed(ctx)
	if err != nil {
		return err
	}
	defer stop()
	announceViewer(h)
	return h.ServeStdio(ctx, os.Stdin, os.Stdout)
}

func serveHTTP(ctx context.Context, flags *hostFlags, address string) error {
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
	defer listener.Close()
	names := []string{name}
	if net.ParseIP(name).IsUnspecified() {
		name = "127.0.0.1"
		if machine, err := os.Hostname(); err == nil {
			names = append(names, machine, machine+".local")
		}
	}
	address = net.JoinHostPort(name, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	h, page, err := flags.startWithViewer(ctx, address, names)
	if err != nil {
		return err
	}
	defer h.Close()
	mux := http.NewServeMux()
	mux.Handle("/mcp", h.Handler(token, names...))
	mux.Handle("/", page)

	announceViewer(h)
	if err := printClientEntry("http://"+address+"/mcp", token); err != nil {
		return err
	}
	return serveUntilDone(ctx, listener, mux)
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
