package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/playhead-dev/playhead/host/internal/child"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// TokenVariable is the environment variable with the token for MCP over HTTP.
// Plugins do not inherit it.
const TokenVariable = "PLAYHEAD_TOKEN"

// launch starts the plugin, and returns once it can take calls.
func (b *backend) launch(ctx context.Context) (*process, error) {
	h := b.host
	cmd := exec.Command(b.Path, b.Args...)
	p := &process{backend: b, child: child.New(cmd, h.config.Log), ended: make(chan struct{})}

	ctx, cancel := context.WithTimeoutCause(ctx, h.config.limits.start,
		fmt.Errorf("did not start within %v", h.config.limits.start))
	defer cancel()
	err := p.connect(ctx, cmd)
	if err == nil {
		err = p.describe(ctx)
	}
	if err != nil {
		err = p.startFailure(ctx, err)
		p.child.Stop(0)
		p.client.Kill()
		return nil, fmt.Errorf("the %s plugin %w", b.Name, err)
	}
	go p.readEvents()
	go p.watchForFreeze()
	return p, nil
}

func (p *process) connect(ctx context.Context, cmd *exec.Cmd) error {
	config := p.backend.host.config
	secret := rand.Text()
	var socketDir string
	// An open connection outlives its socket. With the folder gone at once,
	// there is nothing to leave behind, however the host ends.
	defer func() { _ = os.RemoveAll(socketDir) }()

	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  pluginpb.Handshake,
		Plugins:          plugin.PluginSet{},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       config.Log,
		SyncStderr:       config.Log,
		SkipHostEnv:      true,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: pluginpb.SocketFolder()},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithPerRPCCredentials(launchSecret(secret)),
			grpc.WithStaticStreamWindowSize(pluginpb.WindowSize),
			grpc.WithStaticConnWindowSize(pluginpb.WindowSize),
		},
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, dir string) (runner.Runner, error) {
			socketDir = dir
			inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, TokenVariable+"=") })
			cmd.Env = slices.Concat(inherited, p.backend.Env, spec.Env, []string{pluginpb.SecretVariable + "=" + secret})
			return p.child, nil
		},
	})
	// go-plugin takes no context; the plugin's death is what ends its waits.
	defer context.AfterFunc(ctx, func() { _ = p.child.Kill(ctx) })()
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	p.ping = protocol.Ping
	p.api = pluginpb.NewBackendClient(protocol.(*plugin.GRPCClient).Conn)
	p.events, err = p.api.Events(context.Background())
	return err
}

func (p *process) describe(ctx context.Context) (err error) {
	if p.description, err = p.api.Describe(ctx, &pluginpb.DescribeRequest{}); err != nil {
		return err
	}
	if p.description.Name != p.backend.Name {
		return fmt.Errorf("it calls itself %q, so its file must be named after that", p.description.Name)
	}
	return nil
}

// startFailure finds the plainest words for why the plugin did not start.
func (p *process) startFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	p.child.Stop(0)
	switch greeting := p.child.Greeting(); {
	case p.child.ID() == "":
	case greeting == "":
		return errors.New(p.child.Obituary() + " while starting")
	default:
		if _, _, err := pluginpb.ParseGreeting(greeting); err != nil {
			return err
		}
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New("could not be started: " + reason)
}

// launchSecret proves to a plugin that a request is from the host that started it.
type launchSecret string

func (s launchSecret) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{pluginpb.SecretHeader: string(s)}, nil
}

func (launchSecret) RequireTransportSecurity() bool { return false }
