package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/godot"
	"github.com/playhead-dev/playhead/plugins/love"
	"github.com/playhead-dev/playhead/plugins/okinawa"
	"github.com/playhead-dev/playhead/plugins/pico8"
	"github.com/playhead-dev/playhead/plugins/web"
	"github.com/playhead-dev/playhead/sdk"
)

// builtins are the backends in this binary.
func builtins() []*sdk.Backend {
	return []*sdk.Backend{pico8.Backend(), web.Backend(), love.Backend(), godot.Backend(), okinawa.Backend()}
}

// builtinPlugins run this binary again.
func builtinPlugins() (plugins []host.Plugin, err error) {
	self, err := os.Executable()
	for _, backend := range builtins() {
		plugins = append(plugins, host.Plugin{Name: backend.Name, Path: self, Args: []string{"builtin", backend.Name}})
	}
	return plugins, err
}

// isBuiltin relies on a bridge having more arguments, and any other plugin none.
func isBuiltin(plugin host.Plugin) bool { return len(plugin.Args) == 2 }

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
	// Bridge is the folder of a manifest, to be served in place of a built-in backend.
	Bridge string
}

func (c *builtinCmd) Run() error {
	if c.Bridge != "" {
		return serveBridge(c.Bridge)
	}
	backend, err := findBuiltin(c.Name)
	if err != nil {
		return err
	}
	backend.Version = cmp.Or(backend.Version, version())
	sdk.Serve(backend)
	return nil
}
