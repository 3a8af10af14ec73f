package child

import (
	"bytes"
	"fmt"
	"os"
	"syscall"
)

func attributes(*syscall.SysProcAttr) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// cpuTime adds utime and stime, fields 14 and 15 of /proc/PID/stat.
func cpuTime(pid int) (uint64, bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// Field 2 is the program's name in brackets, and may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if err != nil || len(fields) < 13 {
		return 0, false
	}
	var user, system uint64
	_, err = fmt.Sscan(string(fields[11])+" "+string(fields[12]), &user, &system)
	return user + system, err == nil
}

func residentBytes(pid int) int {
	var all, resident int
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(pages), &all, &resident) // one that has ended has none
	return resident * os.Getpagesize()
}
