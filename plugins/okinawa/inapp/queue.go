package inapp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

var errNotRendering = fmt.Errorf("timed out: the app is not rendering (no frame for %v); is it minimised, or stopped in a debugger?", wire.RenderTimeout)

// job is work for the game's thread. It gets one step at the end of each frame.
type job struct {
	step func(now time.Time) (done bool, err error)
	// release, if set, lets go of what the steps hold, however the job ends.
	release func()

	mu       sync.Mutex // held during a step
	lastStep time.Time
	over     bool
	result   chan error
}

// queue carries jobs to the game's thread. A frame without any costs one atomic load.
type queue struct {
	mu       sync.Mutex
	incoming []*job
	waiting  atomic.Bool // whether incoming has any
	wake     chan struct{}

	// These belong to the game's thread.
	active   []*job
	lastWork time.Time
}

// await runs a job and waits for it. Once it has given up, the job takes no
// further step, so a call that failed cannot act later.
func (a *App) await(ctx context.Context, j *job) error {
	j.result, j.lastStep = make(chan error, 1), a.clock.Now()
	timeout := a.clock.After(wire.RenderTimeout)
	a.queue.add(j)
	for {
		select {
		case err := <-j.result:
			return err
		case <-ctx.Done():
			return a.queue.abandon(j, ctx.Err())
		case <-a.closed:
			return a.queue.abandon(j, errors.New("the app is closing"))
		case <-timeout:
			j.mu.Lock()
			left := wire.RenderTimeout - a.clock.Now().Sub(j.lastStep)
			j.mu.Unlock()
			if left <= 0 {
				return a.queue.abandon(j, errNotRendering)
			}
			timeout = a.clock.After(left)
		}
	}
}

// onGameThread runs work once, at the end of the next frame.
func onGameThread[T any](ctx context.Context, a *App, work func() (T, error)) (value T, err error) {
	err = a.await(ctx, &job{step: func(time.Time) (done bool, err error) {
		value, err = work()
		return true, err
	}})
	return value, err
}

func (q *queue) add(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.incoming = append(q.incoming, j)
	q.waiting.Store(true)
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// abandon ends a job with cause, unless it has just ended by itself.
func (q *queue) abandon(j *job, cause error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.over {
		return <-j.result
	}
	j.over = true
	// A game that has stopped must not gather the calls that gave up on it.
	q.mu.Lock()
	defer q.mu.Unlock()
	q.incoming = slices.DeleteFunc(q.incoming, func(other *job) bool { return other == j })
	return cause
}

// drain gives each job its step. One that arrives meanwhile waits for the next
// frame, and so sees drawn what the jobs before it changed.
func (q *queue) drain(now time.Time) {
	if q.waiting.Load() {
		q.mu.Lock()
		q.active, q.incoming = append(q.active, q.incoming...), nil
		q.waiting.Store(false)
		q.mu.Unlock()
	}
	if len(q.active) > 0 {
		q.lastWork = now
		q.dropAbandoned()
		q.active = slices.DeleteFunc(q.active, func(j *job) bool { return j.advance(now) })
	}
}

// dropAbandoned releases what abandoned jobs hold, before the game can read it.
func (q *queue) dropAbandoned() {
	q.active = slices.DeleteFunc(q.active, func(j *job) bool {
		j.mu.Lock()
		defer j.mu.Unlock()
		if j.over && j.release != nil {
			j.release()
		}
		return j.over
	})
}

// advance takes a step, and reports whether that finished the job.
func (j *job) advance(now time.Time) (finished bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.over {
		return false // left for dropAbandoned
	}
	j.lastStep = now
	done, err := j.stepSafely(now)
	if j.over = done || err != nil; j.over {
		if j.release != nil {
			j.release()
		}
		j.result <- err
	}
	return j.over
}

// stepSafely keeps an agent's call from crashing the game.
func (j *job) stepSafely(now time.Time) (done bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = tool.Panicked("the game", cause)
		}
	}()
	return j.step(now)
}
