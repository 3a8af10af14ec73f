package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/okinawa"
	"github.com/playhead-dev/playhead/plugins/pico8"
	"github.com/playhead-dev/playhead/sdk"
)

// builtins are the backends in this binary.
func builtins() []*sdk.Backend {
	return []*sdk.Backend{pico8.Backend(), okinawa.Backend()}
}

// builtinPlugins run this binary again.
func builtinPlugins() (plugins []host.Plugin, err error) {
	self, err := os.Executable()
	for _, backend := range builtins() {
		plugins = append(plugins, host.Plugin{Name: backend.Name, Path: self, Args: []string{"builtin", backend.Name}})
	}
	return plugins, err
}

// isBuiltin relies on no other plugin having arguments.
func isBuiltin(plugin host.Plugin) bool { return plugin.Args != nil }

func findBuiltin(name string) (*sdk.Backend, error) {
	var names []string
	for _, backend := range builtins() {
		if backend.Name == name {
			return backend, nil
		}
		names = append(names, backend.Name)
	}
	return nil, noSuchBackend(name, names)
}

func noSuchBackend(name string, names []string) error {
	return fmt.Errorf("there is no backend named %q; choose from: %s", name, strings.Join(names, ", "))
}

// builtinCmd is how the host runs a built-in backend as its plugin.
type builtinCmd struct {
	Name string `arg:""`
}

func (c *builtinCmd) Run() error {
	backend, err := findBuiltin(c.Name)
	if err != nil {
		return err
	}
	backend.Version = cmp.Or(backend.Version, version())
	sdk.Serve(backend)
	return nil
}
