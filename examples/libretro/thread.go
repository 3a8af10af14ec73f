package main

import (
	"fmt"
	"syscall"

	"github.com/ebitengine/purego"
)

// thread is where one core runs. It is made by C, as some cores call back from stacks of their own,
// which Go allows only on a thread that is not its own.
type thread struct {
	work chan func()
	done chan struct{}
}

var (
	pthreadCreate func(id *uintptr, attributes, start, argument uintptr) int32
	pthreadDetach func(id uintptr) int32

	// starting hands a new thread its channels.
	starting    = make(chan thread)
	serveThread = purego.NewCallback(func() {
		t := <-starting
		for work := range t.work {
			work()
			t.done <- struct{}{}
		}
	})
)

func init() {
	purego.RegisterLibFunc(&pthreadCreate, purego.RTLD_DEFAULT, "pthread_create")
	purego.RegisterLibFunc(&pthreadDetach, purego.RTLD_DEFAULT, "pthread_detach")
}

func startThread() (thread, error) {
	var id uintptr
	if failure := pthreadCreate(&id, 0, serveThread, 0); failure != 0 {
		return thread{}, fmt.Errorf("there is no thread for the core: %w", syscall.Errno(failure))
	}
	pthreadDetach(id)
	t := thread{make(chan func()), make(chan struct{})}
	starting <- t
	return t, nil
}

func (t thread) do(work func()) {
	t.work <- work
	<-t.done
}

func (t thread) stop() { close(t.work) }
