package sdk

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// The parent-death signal belongs to the first thread, so main must stay on it.
func init() {
	if startedByHost() {
		runtime.LockOSThread()
	}
}

// wakeWhenHostDies trades the SIGKILL that the host arranged for a SIGCONT.
// Even a stopped plugin then sees its input end, and gets to tidy up.
// If this fails, the SIGKILL stands.
func wakeWhenHostDies() {
	_ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGCONT), 0, 0, 0)
}
