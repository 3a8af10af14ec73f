package child

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
)

// Process is a go-plugin runner.Runner.
type Process struct {
	cmd       *exec.Cmd
	process   *child.Process // nil until it has started
	input     io.Closer
	handshake *io.PipeReader
	stdout    *firstLine
	stderr    *lastWords
	exited    chan struct{}

	killed context.Context // ends when the process is to be killed
	kill   context.CancelFunc
}

// New prepares cmd. All its output but the handshake goes to log.
func New(cmd *exec.Cmd, log io.Writer) *Process {
	reader, writer := io.Pipe()
	p := &Process{
		cmd: cmd, handshake: reader, exited: make(chan struct{}),
		stdout: &firstLine{line: writer, rest: log}, stderr: &lastWords{log: log},
	}
	cmd.Stdout, cmd.Stderr = p.stdout, p.stderr
	p.killed, p.kill = context.WithCancel(context.Background())
	return p
}

// Start starts the process.
func (p *Process) Start(context.Context) (err error) {
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	p.process, err = child.Start(p.cmd)
	go func() {
		if p.process != nil {
			defer context.AfterFunc(p.killed, p.process.Kill)()
			p.process.Wait()
		}
		_ = p.stdout.line.Close()
		close(p.exited)
	}()
	return err
}

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop ends the process's input, which asks it to exit, and kills it if it has
// not done so in time. It returns when the process has ended.
func (p *Process) Stop(patience time.Duration) {
	if p.process != nil {
		_ = p.input.Close()
		p.process.Stop(patience)
		<-p.exited
	}
}

// Obituary says how a process that has exited came to: "crashed (panic: ...)".
func (p *Process) Obituary() string {
	state := p.cmd.ProcessState
	switch last := p.stderr.last(); {
	case p.stderr.fatal != "":
		return fmt.Sprintf("crashed (%s)", p.stderr.fatal)
	case !state.Exited():
		return fmt.Sprintf("was killed (%s)", state)
	case last != "":
		return fmt.Sprintf("exited (%s: %s)", state, last)
	}
	return fmt.Sprintf("exited (%s)", state)
}

// Greeting is the first line that a process that has exited printed.
func (p *Process) Greeting() string { return strings.TrimSpace(string(p.stdout.text)) }

// CPUTime is a count that grows while the process works, if the system has one.
func (p *Process) CPUTime() (ticks uint64, ok bool) { return p.process.CPUTime() }

// Kill kills the process, now or once it has started, without waiting for it.
func (p *Process) Kill(context.Context) error {
	p.kill()
	return nil
}

// Wait returns when the process has ended.
func (p *Process) Wait(context.Context) error {
	<-p.exited
	return nil
}

// ID is the process id, or empty if it never started.
func (p *Process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

// Name is the program's path.
func (p *Process) Name() string { return p.cmd.Path }

// Stdout holds only the handshake.
func (p *Process) Stdout() io.ReadCloser { return p.handshake }

// Stderr is empty, as the real one goes straight to the log.
func (*Process) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

// Diagnose adds nothing to go-plugin's errors.
func (*Process) Diagnose(context.Context) string { return "" }

// PluginToHost leaves an address as it is.
func (*Process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

// HostToPlugin leaves an address as it is.
func (*Process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
