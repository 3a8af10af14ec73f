//go:build unix

package child

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// keeperScript waits for its input to end, which it does however we die. Each line has all the process
// groups that are alive. One that is dying may yet write a file, hence the second try.
const keeperScript = `while read now; do groups=$now; done
for group in $groups; do kill -9 "-$group"; done
command -p rm -rf -- "$1" || { command -p sleep 1; command -p rm -rf -- "$1"; }`

// keeper is a shell that ends a folder's processes and removes it. It has a process group of its own,
// since the host kills ours.
type keeper struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

func startKeeper(folder string) (_ *keeper, err error) {
	k := &keeper{cmd: exec.Command("/bin/sh", "-c", keeperScript, "playhead-keeper", folder)}
	k.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if k.input, err = k.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return k, k.cmd.Start()
}

func (k *keeper) watch(groups []int) {
	_, _ = fmt.Fprintln(k.input, strings.Trim(fmt.Sprint(groups), "[]")) // it fails only if someone has killed the keeper
}

func (k *keeper) remove(folder string) {
	if os.RemoveAll(folder) == nil {
		_ = k.cmd.Process.Kill()
	}
	_ = k.input.Close()
	_ = k.cmd.Wait()
}
