package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// hostFlags are the flags of every subcommand that starts a host.
type hostFlags struct {
	Root      string   `env:"PLAYHEAD_ROOT" placeholder:"DIR" help:"Where relative paths start. Default: the client's first root, else the working folder."`
	Backends  []string `env:"PLAYHEAD_BACKENDS" placeholder:"NAME" help:"The backends to load. Default: all that are found."`
	PluginDir string   `env:"PLAYHEAD_PLUGIN_DIR" placeholder:"DIR" help:"Where to look for plugins, besides PATH. Default: playhead/plugins in your config folder."`
	Tools     []string `env:"PLAYHEAD_TOOLS" placeholder:"NAME" help:"Whose tools to list: game, or a backend's own. Default: by what the root holds."`
	Memory    uint32   `env:"PLAYHEAD_MEMORY" placeholder:"MB" help:"What engines and browsers may keep between calls, in all. Default: 3072."`
	viewerFlags

	// stateDir is empty for a command whose sessions are not to be stored, and shell is set for the shell's host.
	stateDir string
	shell    *host.Shell
}

// stateFolder returns where sessions are stored.
func stateFolder() string {
	folder := cmp.Or(tool.ExpandHome(os.Getenv("PLAYHEAD_STATE_DIR")), filepath.Join(xdg.StateHome, "playhead"))
	whole, _ := filepath.Abs(folder) // with no working folder, it stays as it is
	return cmp.Or(whole, folder)
}

// startHost starts a host with the chosen backends, and no viewer. The caller closes it.
func (f *hostFlags) startHost() (*host.Host, error) { return f.startHostWith(host.Config{}) }

func (f *hostFlags) startHostWith(config host.Config) (*host.Host, error) {
	plugins, err := f.chosenPlugins()
	if err != nil {
		return nil, err
	}
	config.Version, config.Root, config.Plugins, config.StateDir, config.Shell = version(), f.Root, plugins, f.stateDir, f.shell
	config.Memory = int(f.Memory) << 20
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
