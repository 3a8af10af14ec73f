package child

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// outputDelay bounds the wait for the last output of a process that has exited, as a grandchild may hold
// the pipes open.
const outputDelay = 200 * time.Millisecond

// Process is a running program, and all that it starts. It is safe for concurrent use.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs cmd, and reaps it when it exits. That closes a pipe from [exec.Cmd.StdoutPipe], read or not,
// so give it one from [os.Pipe] instead.
//
// If we are killed, Linux ends the program itself, and Windows its whole tree. [Folder.Start] ends the
// tree on every system.
func Start(cmd *exec.Cmd) (*Process, error) { return start(cmd, func(int, bool) {}) }

// start tells track when the process has started, and when its tree has ended.
func start(cmd *exec.Cmd, track func(pid int, isAlive bool)) (*Process, error) {
	cmd.SysProcAttr, cmd.WaitDelay = attributes(cmd.SysProcAttr), outputDelay
	p, started := &Process{cmd: cmd, exited: make(chan struct{})}, make(chan error)
	go func() {
		// Linux signals the child when the thread that started it ends, not the process, so that thread
		// is held for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if err := cmd.Start(); err != nil {
			started <- err
			return
		}
		endDescendants := confine(cmd.Process)
		track(cmd.Process.Pid, true)
		started <- nil
		_ = cmd.Wait() // the state tells more
		endDescendants()
		track(cmd.Process.Pid, false)
		close(p.exited)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// ID is the system's number for the process.
func (p *Process) ID() int { return p.cmd.Process.Pid }

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Wait returns how the process ended, once it has.
func (p *Process) Wait() *os.ProcessState {
	<-p.exited
	return p.cmd.ProcessState
}

// Kill ends the process and its tree, and does not wait.
func (p *Process) Kill() { _ = p.cmd.Process.Kill() }

// Stop gives a process that has been asked to exit some time to do so, and then kills it.
func (p *Process) Stop(patience time.Duration) *os.ProcessState {
	wake(p.cmd.Process)
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.Kill()
	}
	return p.Wait()
}

// CPUTime is a count that grows while the process works, if the system has one.
func (p *Process) CPUTime() (ticks uint64, ok bool) { return cpuTime(p.ID()) }

// Memory is the bytes that the process has in RAM, or 0 if the system does not say.
func (p *Process) Memory() int { return residentBytes(p.ID()) }
