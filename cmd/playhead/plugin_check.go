package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/sdktest"
)

type pluginCheckCmd struct {
	Path string   `arg:"" help:"The plugin's program, a bridge's folder, or a name from playhead plugin list."`
	Game string   `placeholder:"FILE" help:"What a lockstep plugin is to boot. Default: demo."`
	Open callFlag `placeholder:"CALL" help:"The call that opens a session, such as 'connect {\"url\":\"demo\"}'. Default: boot, with the game."`
	Slow callFlag `placeholder:"CALL" help:"A call that runs for 10 s or more, to be cancelled. Default: a lockstep plugin's longest play."`
}

// callFlag is a tool's name, and then any arguments as JSON.
type callFlag sdktest.Call

func (c *callFlag) UnmarshalText(text []byte) error {
	name, arguments, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
	if c.Tool = name; json.Unmarshal([]byte(cmp.Or(arguments, "{}")), &c.Arguments) != nil {
		return fmt.Errorf(`%s is not a call; give a tool without its prefix and then a JSON object, as in step {"frames":9}`, text)
	}
	return nil
}

// builtinCalls are what the checks need to know of a built-in plugin that is not lockstep.
var builtinCalls = map[string]struct{ open, slow sdktest.Call }{"okinawa": {
	open: sdktest.Call{Tool: "connect", Arguments: arguments{"url": "demo"}},
	slow: sdktest.Call{Tool: "press_key", Arguments: arguments{"key": "w", "duration_ms": 60_000}},
}}

func (c *pluginCheckCmd) Run(ctx context.Context, flags *hostFlags) error {
	plugin, err := c.locate(flags)
	if err != nil {
		return err
	}
	config := sdktest.Config{
		Name: plugin.Name, Path: plugin.Path, Args: plugin.Args, Env: []string{host.TokenVariable + "="},
		Game: c.Game, Open: sdktest.Call(c.Open), Slow: sdktest.Call(c.Slow),
	}
	if calls := builtinCalls[plugin.Name]; isBuiltin(plugin) && c.Open.Tool+c.Slow.Tool == "" {
		config.Open, config.Slow = calls.open, calls.slow
	}
	failed := 0
	for finding := range sdktest.Check(ctx, config) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		fmt.Printf("%-4s  %-12s  %s\n", finding.Verdict, finding.Check, finding.Text)
		if finding.Verdict == sdktest.Failed {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed", failed)
	}
	return nil
}

// locate takes the argument for a file if there is one, and else for a name.
func (c *pluginCheckCmd) locate(flags *hostFlags) (host.Plugin, error) {
	if plugin, isBridge := bridgeAt(c.Path); isBridge {
		_, err := bridge.ReadManifest(bridgeFolder(plugin))
		return plugin, err
	}
	if info, err := os.Stat(c.Path); err == nil && !info.IsDir() {
		path, err := filepath.Abs(c.Path)
		plugin, _ := pluginAt(path)
		return plugin, err
	}
	plugins, err := flags.findPlugins()
	if err != nil {
		return host.Plugin{}, err
	}
	for _, plugin := range plugins {
		if plugin.Name == strings.TrimPrefix(c.Path, pluginPrefix) {
			return plugin, nil
		}
	}
	return host.Plugin{}, fmt.Errorf("%s is neither a program, a folder with a %s, nor a name in playhead plugin list; build the plugin, and give its file", c.Path, bridge.ManifestName)
}
