package host

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const (
	firstBackOff = 100 * time.Millisecond
	maxBackOff   = 30 * time.Second
	// steadyTime is how long a plugin must live for its death to count as a first.
	steadyTime = time.Minute
)

// backend is one plugin over all its restarts.
type backend struct {
	Plugin
	host *Host
	// description is from the first start, and nil if that failed. The list of
	// tools never changes, as many clients never read it twice.
	description *pluginpb.Description
	tools       []offer
	// toRestore says that a session has been woken.
	toRestore chan struct{}

	// Guarded by host.mu.
	process  *process // nil while it is down
	restarts int
	failure  string    // the latest
	retryAt  time.Time // while it is down
}

// startAll returns when each backend runs or has failed. No tool is served until then, so one that
// hangs gets only a little longer than the quickest: clients give up on a server that is slow to start.
func (h *Host) startAll(backends []*backend) {
	ctx, giveUp := context.WithCancelCause(h.ctx)
	defer giveUp(nil)
	lag := h.config.limits.lag
	timer := time.AfterFunc(h.config.limits.start+lag, func() { giveUp(fmt.Errorf("had not started %v after another had", lag)) })
	defer timer.Stop()
	hurry := sync.OnceFunc(func() { timer.Reset(lag) })
	var starting sync.WaitGroup
	for _, b := range backends {
		starting.Go(func() {
			if err := b.start(ctx); err != nil {
				b.fail(err)
			} else {
				hurry()
			}
		})
	}
	starting.Wait()
}

func (b *backend) start(ctx context.Context) error {
	p, err := b.launch(ctx)
	if err != nil {
		return err
	}
	if b.tools, err = offers(p.description); err != nil {
		p.stop()
		return fmt.Errorf("the %s plugin %w", b.Name, err)
	}
	b.description = p.description
	b.publish(p)
	b.host.running.Go(func() { b.supervise(p) })
	return nil
}

// supervise keeps the plugin running until the host closes.
func (b *backend) supervise(p *process) {
	crashes := 0
	for {
		began := time.Now()
		for isUp := true; isUp; {
			b.restoreSessions(p)
			select {
			case <-b.toRestore:
			case <-p.ended:
				isUp = false
			case <-b.host.ctx.Done():
				isUp = false
			}
		}
		p.stop()
		if b.host.ctx.Err() != nil {
			return
		}
		if p.answered.Load() || time.Since(began) > steadyTime {
			crashes = 0
		}
		b.fail(p.death())
		for p = nil; p == nil; crashes++ {
			if !b.backOff(crashes) {
				return
			}
			var err error
			if p, err = b.launch(b.host.ctx); err != nil {
				b.fail(err)
			}
		}
		b.publish(p)
	}
}

func (b *backend) askToRestore() {
	select {
	case b.toRestore <- struct{}{}:
	default: // it has been asked already
	}
}

// backOff waits before a restart, longer for each crash in a row before this
// one. It reports false if the host closed.
func (b *backend) backOff(crashes int) bool {
	var delay time.Duration
	if crashes > 0 {
		delay = min(firstBackOff<<min(crashes-1, 16), maxBackOff)
	}
	b.host.mu.Lock()
	b.retryAt = time.Now().Add(delay)
	b.restarts++
	b.host.notify()
	b.host.mu.Unlock()
	select {
	case <-time.After(delay):
		return true
	case <-b.host.ctx.Done():
		return false
	}
}

func (b *backend) publish(p *process) {
	b.host.mu.Lock()
	defer b.host.mu.Unlock()
	b.process = p
	b.host.notify()
}

func (b *backend) fail(err error) {
	b.host.log.Warn(err.Error())
	b.host.mu.Lock()
	defer b.host.mu.Unlock()
	b.process, b.failure = nil, err.Error()
}

// live is the running process, or nil. The caller holds host.mu.
func (b *backend) live() *process {
	if b.process == nil || b.process.hasEnded() {
		return nil
	}
	return b.process
}

// backendNamed returns nil unless that backend has started.
func (h *Host) backendNamed(name string) *backend {
	for _, b := range h.backends {
		if b.Name == name && b.description != nil {
			return b
		}
	}
	return nil
}
