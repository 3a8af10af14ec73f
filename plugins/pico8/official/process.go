package official

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// process is one run of the binary, in a folder of its own.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr lastBytes
	dir    string
	keeper *keeper
	// interrupt kills the process and ends any wait for it. Any goroutine may call it.
	interrupt func()
}

// startProcess runs a cart. Everything that PICO-8 or the cart may write lies in the folder.
func startProcess(binary string, p8 []byte) (_ *process, err error) {
	p := &process{interrupt: func() {}}
	temporary, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	if p.dir, err = os.MkdirTemp(temporary, "playhead-pico8-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.stop()
			err = fmt.Errorf("PICO-8 (%s) did not start: %w", binary, err)
		}
	}()
	if p.keeper, err = startKeeper(p.dir); err != nil {
		return nil, err
	}
	path := filepath.Join(p.dir, "cart.p8")
	if err := os.WriteFile(path, p8, 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command(binary, "-home", p.dir, "-root_path", p.dir, "-desktop", p.dir, "-x", path)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = p.dir, &p.stderr, 200*time.Millisecond
	cmd.Env = append(cmd.Environ(), "TMPDIR="+p.dir)
	var stdinErr error
	p.stdin, stdinErr = cmd.StdinPipe()
	p.stdout, err = cmd.StdoutPipe()
	if err = errors.Join(stdinErr, err); err != nil {
		return nil, err
	}
	if err := p.keeper.start(cmd); err != nil {
		return nil, err
	}
	p.cmd = cmd
	p.interrupt = sync.OnceFunc(func() {
		killTree(cmd.Process)
		_, _ = p.stdin.Close(), p.stdout.Close()
	})
	return p, nil
}

// stop ends the process, removes its folder and says how it exited. Call it once.
func (p *process) stop() (exit string) {
	if p.interrupt(); p.cmd != nil {
		_ = p.cmd.Wait() // the state tells more
		exit = p.cmd.ProcessState.String()
	}
	_ = os.RemoveAll(p.dir)
	if p.keeper != nil {
		p.keeper.dismiss()
	}
	return exit
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(data []byte) (int, error) {
	const most = 4 << 10
	*b = append(*b, data...)
	*b = (*b)[max(len(*b)-most, 0):]
	return len(data), nil
}
