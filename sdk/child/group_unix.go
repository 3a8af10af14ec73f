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

// wake lets a stopped process run again, so that it can tidy up.
func wake(process *os.Process) { _ = process.Signal(syscall.SIGCONT) }
