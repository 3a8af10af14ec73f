package sdktest

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// process is one run of the plugin, with as much of a host as the checks need.
type process struct {
	Config
	// ctx carries the secret, and ends with the process.
	ctx    context.Context
	cancel context.CancelFunc
	// folder is its root and its temporary folder.
	folder string

	cmd    *exec.Cmd
	input  io.Closer
	stderr bytes.Buffer // to be read only once it has exited
	exited chan struct{}

	conn        *grpc.ClientConn
	api         pluginpb.BackendClient
	description *pluginpb.Description
	events      *eventLog
}

// start returns a process that is ready for calls. The caller closes it.
func start(ctx context.Context, config Config) (p *process, err error) {
	p = &process{Config: config, exited: make(chan struct{})}
	if p.folder, err = os.MkdirTemp(pluginpb.SocketFolder(), "check"); err != nil {
		return nil, err
	}
	secret := rand.Text()
	p.ctx, p.cancel = context.WithCancel(metadata.NewOutgoingContext(ctx, metadata.Pairs(pluginpb.SecretHeader, secret)))
	greeting, err := p.spawn(secret)
	if err == nil {
		err = p.connect(greeting)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// spawn returns the first line that the plugin prints.
func (p *process) spawn(secret string) (greeting string, err error) {
	p.cmd = exec.Command(p.Path, p.Args...)
	p.cmd.Env = slices.Concat(os.Environ(), p.Env, []string{
		pluginpb.Handshake.MagicCookieKey + "=" + pluginpb.Handshake.MagicCookieValue, pluginpb.SecretVariable + "=" + secret,
		plugin.EnvUnixSocketDir + "=" + p.folder, "TMPDIR=" + p.folder, "TMP=" + p.folder,
	})
	output, stdout := io.Pipe()
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = stdout, &p.stderr, time.Second
	if p.input, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return "", fmt.Errorf("it could not be started: %w", err)
	}
	go func() {
		_ = p.cmd.Wait() // explain reads the state
		close(p.exited)
		_ = stdout.Close()
	}()
	first := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(output).ReadSlice('\n')
		first <- strings.TrimSpace(string(line))
		_, _ = io.Copy(io.Discard, output)
	}()
	select {
	case greeting = <-first:
		return greeting, nil
	case <-time.After(p.Patience):
		return "", fmt.Errorf("it printed no line within %v; print 1|1|tcp|127.0.0.1:PORT|grpc once it listens", p.Patience)
	case <-p.ctx.Done():
		return "", p.ctx.Err()
	}
}

func (p *process) connect(greeting string) error {
	network, address, err := pluginpb.ParseGreeting(greeting)
	if err != nil {
		return p.explain(fmt.Errorf("it %w", err))
	}
	target := "passthrough:///" + address
	if network == "unix" {
		target = "unix:" + address
	}
	p.conn, err = grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return err
	}
	p.api = pluginpb.NewBackendClient(p.conn)
	defer time.AfterFunc(p.Patience, p.cancel).Stop()
	stream, err := p.api.Events(p.ctx)
	if err == nil {
		p.events = followEvents(stream)
		p.description, err = p.api.Describe(p.ctx, &pluginpb.DescribeRequest{})
	}
	if err != nil {
		return p.explain(errors.New("it did not describe itself: " + status.Convert(err).Message()))
	}
	return nil
}

// explain puts the plugin's death, if it has died, in place of the error that came of it.
func (p *process) explain(err error) error {
	const dyingTime = 500 * time.Millisecond
	select {
	case <-p.exited:
	case <-time.After(dyingTime):
		return err
	}
	words := strings.TrimSpace(p.stderr.String())
	if words == "" {
		return fmt.Errorf("it ended (%v)", p.cmd.ProcessState)
	}
	return fmt.Errorf("it ended (%v), saying %.300q", p.cmd.ProcessState, words)
}

// stop ends the plugin's input, and reports whether it exited in time.
func (p *process) stop(patience time.Duration) bool {
	_ = p.input.Close()
	select {
	case <-p.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

func (p *process) close() {
	if p.cmd.Process != nil && !p.stop(pluginpb.ExitTime) {
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
	if p.cancel(); p.conn != nil {
		_ = p.conn.Close()
	}
	_ = os.RemoveAll(p.folder)
}
