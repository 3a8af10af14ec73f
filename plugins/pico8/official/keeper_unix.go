//go:build unix

package official

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// keeperScript waits for its input to end, which it does however we die.
const keeperScript = `read group; read end; [ -z "$group" ] || kill -9 "-$group"; command -p rm -rf -- "$1"`

// keeper is a shell that ends PICO-8 and removes its folder if we are killed. It has a process
// group of its own, since the host kills ours.
type keeper struct {
	cmd   *exec.Cmd
	input io.Writer
}

func startKeeper(dir string) (_ *keeper, err error) {
	k := &keeper{cmd: exec.Command("/bin/sh", "-c", keeperScript, "playhead-keeper", dir)}
	k.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if k.input, err = k.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := k.cmd.Start(); err != nil {
		return nil, err
	}
	return k, nil
}

// start starts PICO-8 as a process group, as the binary may be a script that starts the real one.
func (k *keeper) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(k.input, cmd.Process.Pid) // it fails only if someone has killed the keeper
	return nil
}

func (k *keeper) dismiss() {
	_ = k.cmd.Process.Kill()
	_ = k.cmd.Wait()
}

func killTree(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
