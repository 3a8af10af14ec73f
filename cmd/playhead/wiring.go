package main

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
)

// hostFlags are the flags of every subcommand that starts a host.
type hostFlags struct {
	Root      string   `env:"PLAYHEAD_ROOT" placeholder:"DIR" help:"Where relative paths start. Default: the client's first root, else the working folder."`
	Backends  []string `env:"PLAYHEAD_BACKENDS" placeholder:"NAME" help:"The backends to load. Default: all that are found."`
	PluginDir string   `env:"PLAYHEAD_PLUGIN_DIR" placeholder:"DIR" help:"Where to look for plugins, besides PATH. Default: playhead/plugins in your config folder."`
	Tools     []string `env:"PLAYHEAD_TOOLS" placeholder:"NAME" help:"Whose tools to list: game, or a backend's own. Default: by what the root holds."`
	viewerFlags
}

// startHost starts a host with the chosen backends, and no viewer. The caller closes it.
func (f *hostFlags) startHost() (*host.Host, error) { return f.startHostWith(host.Config{}) }

func (f *hostFlags) startHostWith(config host.Config) (*host.Host, error) {
	plugins, err := f.chosenPlugins()
	if err != nil {
		return nil, err
	}
	config.Version, config.Root, config.Plugins = version(), f.Root, plugins
	config.Tools, config.Prefer = f.Tools, func(root string, stepped []host.Claimant) string {
		if len(f.Backends) > 0 && len(stepped) == 1 && stepped[0].Name == pico8Name {
			return pico8Name
		}
		return preferredTools(root, stepped)
	}
	return host.Start(config)
}

// connect joins a real MCP client to the host over pipes. The caller closes it.
func connect(ctx context.Context, h *host.Host) (*mcp.ClientSession, error) {
	fromClient, toHost := io.Pipe()
	fromHost, toClient := io.Pipe()
	go func() { _ = toClient.CloseWithError(h.ServeStdio(ctx, fromClient, toClient)) }()
	client := mcp.NewClient(&mcp.Implementation{Name: "playhead", Version: version()},
		&mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	return client.Connect(ctx, &mcp.IOTransport{Reader: fromHost, Writer: toHost}, nil)
}
