package door

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// isPrivate relies on the folder being in the user's profile, whose access it inherits.
func isPrivate(string) bool  { return true }
func isWritable(string) bool { return true }

// Detached has a host outlive the terminal that started it, and not hear its Ctrl-C.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
