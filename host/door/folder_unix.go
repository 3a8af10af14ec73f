//go:build unix

package door

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func isPrivate(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.IsDir() && info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

func isWritable(folder string) bool { return unix.Access(folder, unix.W_OK) == nil }

// Detached has a host outlive the terminal that started it, and not hear its Ctrl-C.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
