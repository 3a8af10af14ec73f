package child

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// attributes keeps those that were given, such as handles to inherit.
func attributes(given *syscall.SysProcAttr) *syscall.SysProcAttr {
	if given == nil {
		given = &syscall.SysProcAttr{}
	}
	given.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
	return given
}

// confine puts the child in a job that ends when its handle closes, as it does
// when this process dies. Should that fail, only the child itself can be ended.
func confine(process *os.Process) (endDescendants func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() {}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = process.WithHandle(func(handle uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	return func() { _ = windows.CloseHandle(job) }
}

func cpuTime(int) (uint64, bool) { return 0, false }

func wake(*os.Process) {}

func residentBytes(int) int { return 0 }
