package official

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/playhead-dev/playhead/sdk/child"
)

// process is one run of the binary, in a folder of its own.
type process struct {
	*child.Process
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	stderr child.Tail
	folder *child.Folder
}

// startProcess runs a cart. Everything that PICO-8 or the cart may write lies in the folder.
func startProcess(binary string, p8 []byte) (_ *process, err error) {
	p := &process{}
	if p.folder, err = child.NewFolder("pico8"); err != nil {
		return nil, err
	}
	if err := p.start(binary, p8); err != nil {
		_ = p.stdout.Close()
		p.folder.Remove()
		return nil, fmt.Errorf("PICO-8 (%s) did not start: %w", binary, err)
	}
	return p, nil
}

func (p *process) start(binary string, p8 []byte) (err error) {
	dir := p.folder.Path
	path := filepath.Join(dir, "cart.p8")
	if err := os.WriteFile(path, p8, 0o600); err != nil {
		return err
	}
	var output *os.File
	if p.stdout, output, err = os.Pipe(); err != nil {
		return err
	}
	defer output.Close()
	p.cmd = exec.Command(binary, "-home", dir, "-root_path", dir, "-desktop", dir, "-x", path)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, output, &p.stderr
	p.cmd.Env = append(p.cmd.Environ(), "TMPDIR="+dir)
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	p.Process, err = p.folder.Start(p.cmd)
	return err
}

// interrupt kills the process and ends any wait for it. Any goroutine may call it.
func (p *process) interrupt() {
	p.Kill()
	_, _ = p.stdin.Close(), p.stdout.Close()
}

// stop ends the process, removes its folder and says how it exited. Call it once.
func (p *process) stop() (exit string) {
	p.interrupt()
	p.folder.Remove()
	return p.Wait().String()
}
