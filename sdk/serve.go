package sdk

import (
	"context"
	"crypto/subtle"
	"io"
	"io/fs"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// tidyTime is how long sessions get to close when the plugin exits.
const tidyTime = time.Second

// Serve runs the backend as a plugin. Call it from main; it does not return.
// When the host goes, however it goes, Serve closes the sessions and ends the
// process, along with the processes that it started.
func Serve(backend *Backend) {
	service := newService(backend)
	secret := os.Getenv(pluginpb.SecretVariable)
	_ = os.Unsetenv(pluginpb.SecretVariable) // not for the plugin's own children

	exit := sync.OnceFunc(func() {
		ctx, cancel := context.WithTimeout(context.Background(), tidyTime)
		defer cancel()
		service.sessions.CloseAll(ctx)
		removeSocket()
		exitWithChildren()
	})
	if startedByHost() {
		// With the host gone, a write to a pipe must not cut the tidying short.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGHUP)
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			exit()
		}()
		wakeWhenHostDies()
	}

	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: pluginpb.Handshake,
		Plugins:         plugin.PluginSet{"backend": &grpcPlugin{service: service}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: os.Stderr}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, serverOptions(secret)...)...)
		},
	})
	exit()
}

func startedByHost() bool {
	return os.Getenv(pluginpb.Handshake.MagicCookieKey) == pluginpb.Handshake.MagicCookieValue
}

func serverOptions(secret string) []grpc.ServerOption {
	// On Windows the channel is loopback TCP, which any local user can dial.
	check := func(ctx context.Context) error {
		given := metadata.ValueFromIncomingContext(ctx, pluginpb.SecretHeader)
		if secret == "" || len(given) != 1 || subtle.ConstantTimeCompare([]byte(given[0]), []byte(secret)) != 1 {
			return status.Error(codes.Unauthenticated, "only the host that started this plugin may call it")
		}
		return nil
	}
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(math.MaxInt32),
		// Fixed windows spare each call the pings that would measure the link.
		grpc.StaticStreamWindowSize(pluginpb.WindowSize),
		grpc.StaticConnWindowSize(pluginpb.WindowSize),
		// Workers keep their grown stacks from one call to the next.
		grpc.NumStreamWorkers(8),
		grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			if err := check(ctx); err != nil {
				return nil, err
			}
			return next(ctx, request)
		}),
		grpc.StreamInterceptor(func(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, next grpc.StreamHandler) error {
			if err := check(stream.Context()); err != nil {
				return err
			}
			return next(server, stream)
		}),
	}
}

// grpcPlugin hands the service to go-plugin.
type grpcPlugin struct {
	plugin.NetRPCUnsupportedPlugin
	service *service
}

func (p *grpcPlugin) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pluginpb.RegisterBackendServer(server, p.service)
	return nil
}

func (*grpcPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pluginpb.NewBackendClient(conn), nil
}

// removeSocket matters when the host died before it connected; otherwise the
// host has removed the folder already. Only go-plugin's own files are touched.
func removeSocket() {
	folder := os.Getenv(plugin.EnvUnixSocketDir)
	if folder == "" {
		return
	}
	sockets, _ := fs.Glob(os.DirFS(folder), "plugin[0-9]*")
	for _, socket := range sockets {
		_ = os.Remove(filepath.Join(folder, socket))
	}
	_ = os.Remove(folder)
}
