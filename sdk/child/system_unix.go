//go:build unix && !linux

package child

import "syscall"

func attributes(*syscall.SysProcAttr) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}

func cpuTime(int) (uint64, bool) { return 0, false }

func residentBytes(int) int { return 0 }
