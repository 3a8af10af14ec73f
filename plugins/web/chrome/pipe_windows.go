package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// givePipes lets the browser inherit its ends of the pipes, and tells it their handles.
func givePipes(cmd *exec.Cmd, input, output *os.File) {
	handles := []syscall.Handle{syscall.Handle(input.Fd()), syscall.Handle(output.Fd())}
	for _, handle := range handles {
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT) // or the browser says so
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
}
