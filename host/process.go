package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/host/internal/child"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// process is one run of a plugin.
type process struct {
	backend     *backend
	child       *child.Process
	client      *plugin.Client
	api         pluginpb.BackendClient
	ping        func() error
	description *pluginpb.Description

	// ended is closed when the process is gone and its last event is handled.
	ended    chan struct{}
	verdict  atomic.Pointer[string] // why the host killed it, if it did
	inFlight atomic.Int32
	answered atomic.Bool // whether it ever answered a call

	sending sync.Mutex
	events  pluginpb.Backend_EventsClient

	counting sync.Mutex
	handled  uint64        // events so far
	arrival  chan struct{} // if not nil, closed by the next event
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// kill ends the process at once. why completes "the NAME plugin ...".
func (p *process) kill(why string) {
	p.verdict.CompareAndSwap(nil, &why)
	_ = p.child.Kill(context.Background())
}

// stop ends the process, kindly at first, and frees what go-plugin holds.
func (p *process) stop() {
	p.child.Stop(pluginpb.ExitTime)
	<-p.ended
	p.client.Kill() // has no deadline, so it comes only after the process is gone
}

// death says how a process that has ended came to.
func (p *process) death() error {
	how := p.child.Obituary()
	if verdict := p.verdict.Load(); verdict != nil {
		how = *verdict
	}
	return fmt.Errorf("the %s plugin %s", p.backend.Name, how)
}

// readEvents handles events for as long as the process lives.
func (p *process) readEvents() {
	defer close(p.ended)
	for {
		event, err := p.events.Recv()
		if err != nil {
			break
		}
		p.backend.host.handleEvent(p, event)
		p.countEvent()
	}
	// Mostly the stream ends because the process has; let it tell how.
	select {
	case <-p.child.Exited():
	case <-time.After(pluginpb.ExitTime):
		p.kill("ended its stream of events")
		<-p.child.Exited()
	}
}

func (p *process) countEvent() {
	p.counting.Lock()
	defer p.counting.Unlock()
	p.handled++
	if p.arrival != nil {
		close(p.arrival)
		p.arrival = nil
	}
}

// awaitEvents waits until count events are handled, or the process has ended.
func (p *process) awaitEvents(count uint64) bool {
	for ended := false; ; {
		p.counting.Lock()
		if enough := p.handled >= count; enough || ended {
			p.counting.Unlock()
			return enough
		}
		if p.arrival == nil {
			p.arrival = make(chan struct{})
		}
		arrival := p.arrival
		p.counting.Unlock()
		select {
		case <-arrival:
		case <-p.ended:
			ended = true
		}
	}
}

func (p *process) control(message *pluginpb.Control) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = p.events.Send(message) // readEvents sees a broken stream
}

// watchForFreeze pings the plugin while calls wait, and kills it if it shows no
// sign of life. It counts its own ticks rather than time, so that a pause of
// the host, or of the whole machine, is not held against the plugin.
func (p *process) watchForFreeze() {
	const ticks = 8
	limit := p.backend.host.config.limits.freeze
	if _, ok := p.child.CPUTime(); !ok {
		limit *= 3 // there is no telling a busy plugin by its work
	}
	ticker := time.NewTicker(limit / ticks)
	defer ticker.Stop()

	var pinging atomic.Bool
	var lastWork uint64
	for silent := 0; silent < ticks; {
		select {
		case <-ticker.C:
		case <-p.ended:
			return
		}
		if pinging.Load() {
			silent++
			if work, _ := p.child.CPUTime(); work != lastWork {
				lastWork, silent = work, 0
			}
		} else if silent = 0; p.inFlight.Load() > 0 {
			pinging.Store(true)
			go func() {
				_ = p.ping() // even "unimplemented" is a sign of life
				pinging.Store(false)
			}()
		}
	}
	p.kill(fmt.Sprintf("was frozen (no sign of life for %v)", limit))
}

// diedOf reports whether a request's error came from the end of the process,
// which it then waits for, rather than from the plugin's own code.
func (p *process) diedOf(err error) bool {
	if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled && !errors.Is(err, errNotSent) {
		return p.hasEnded()
	}
	select {
	case <-p.ended:
		return true
	case <-time.After(2 * pluginpb.ExitTime):
		return false
	}
}
