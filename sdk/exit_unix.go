//go:build unix

package sdk

import (
	"os"
	"syscall"
)

// exitWithChildren ends the process group that the host made for this plugin.
func exitWithChildren() {
	if syscall.Getpgrp() == os.Getpid() {
		_ = syscall.Kill(0, syscall.SIGKILL)
	}
	os.Exit(0)
}
