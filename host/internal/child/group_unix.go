//go:build unix

package child

import (
	"os"
	"syscall"
)

// confine returns what ends the process group that the child leads.
func confine(process *os.Process) (endDescendants func()) {
	return func() { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }
}
