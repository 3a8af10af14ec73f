package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// stragglerGraces is how many more grace periods an overdue call may run while
// the plugin has other work, which killing it would fail too.
const stragglerGraces = 15

// errNotSent means that the plugin never saw the request, so it can be retried.
var errNotSent = errors.New("the request was not sent")

// exchange is one call or action on its way through a process.
type exchange struct {
	process *process
	name    string // as the caller knows it
	cancel  context.CancelFunc
	overdue *time.Timer
	replies chan *pluginpb.Reply // closed after the result, or when err is set
	err     error
}

// run sends a request and waits for its result, but never past its time.
func (p *process) run(ctx context.Context, in *invocation, request *pluginpb.Request) (*pluginpb.Result, error) {
	grace := p.backend.host.config.limits.grace
	allowed := time.Duration(request.TimeMs)*time.Millisecond + grace
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	x := &exchange{process: p, name: in.label, cancel: cancel, overdue: time.NewTimer(allowed), replies: make(chan *pluginpb.Reply)}
	p.inFlight.Add(1)
	go func() {
		x.err = x.converse(ctx, in.action, request)
		p.inFlight.Add(-1)
		close(x.replies)
	}()

	for {
		select {
		case reply, ok := <-x.replies:
			if !ok {
				return nil, x.failure()
			}
			if progress := reply.GetProgress(); progress != nil && in.onProgress != nil {
				in.onProgress(progress)
			}
			if result := x.take(reply); result != nil {
				return result, nil
			}
		case <-x.overdue.C:
			return x.giveUp()
		case <-ctx.Done():
			go x.seeOut()
			return nil, fmt.Errorf("%s was cancelled", x.name)
		}
	}
}

// converse passes on the plugin's replies, the result only once the events
// before it are in. When ctx ends it tells the plugin, and goes on listening.
func (x *exchange) converse(ctx context.Context, action bool, request *pluginpb.Request) error {
	p := x.process
	open := p.api.Call
	if action {
		open = p.api.Act
	}
	streamCtx, release := context.WithCancel(context.Background())
	defer release()
	stream, err := open(streamCtx)
	if err != nil {
		return errNotSent
	}
	if err := stream.Send(request); err != nil && !errors.Is(err, io.EOF) {
		return err // after EOF, Recv has the reason
	}
	stop := context.AfterFunc(ctx, func() { _ = stream.CloseSend() })
	defer stop()
	for {
		reply, err := stream.Recv()
		if err != nil {
			return err
		}
		result := reply.GetResult()
		if result == nil {
			x.replies <- reply
			continue
		}
		if !p.awaitEvents(result.EventsSent) {
			return io.ErrUnexpectedEOF
		}
		stop()
		p.answered.Store(true)
		x.replies <- reply
		_, _ = stream.Recv() // a stream read to its end needs no reset
		return nil
	}
}

// take applies a reply, and returns the result if it is one.
func (x *exchange) take(reply *pluginpb.Reply) *pluginpb.Result {
	if more := reply.GetMoreTimeMs(); more > 0 {
		x.overdue.Reset(time.Duration(more)*time.Millisecond + x.process.backend.host.config.limits.grace)
	}
	return reply.GetResult()
}

// drain reads replies until the exchange is over or timeout fires.
func (x *exchange) drain(timeout <-chan time.Time) (result *pluginpb.Result, over bool) {
	for {
		select {
		case reply, ok := <-x.replies:
			if result = x.take(reply); result != nil || !ok {
				return result, true
			}
		case <-timeout:
			return nil, false
		}
	}
}

// seeOut follows a cancelled call, whose handler may never stop.
func (x *exchange) seeOut() {
	if _, over := x.drain(x.overdue.C); !over {
		_, _ = x.giveUp()
	}
}

// giveUp deals with a call that is out of time.
func (x *exchange) giveUp() (*pluginpb.Result, error) {
	p := x.process
	grace := p.backend.host.config.limits.grace
	x.cancel()
	// The result may be here unread, if it was the host that stalled.
	if result, over := x.drain(time.After(grace / 8)); result != nil {
		return result, nil
	} else if over {
		return nil, x.failure()
	}
	verdict := fmt.Sprintf("was frozen (%s did not stop when its time was up)", x.name)
	if p.inFlight.Load() == 1 {
		p.kill(verdict)
		x.drain(nil)
		return nil, x.failure()
	}
	go func() {
		for i := 0; i < stragglerGraces && p.inFlight.Load() > 1; i++ {
			if _, over := x.drain(time.After(grace)); over {
				return
			}
		}
		p.kill(verdict)
		x.drain(nil)
	}()
	return nil, fmt.Errorf("%s did not answer in time, and may yet take effect: the %s plugin is overloaded or frozen, and is restarted if the call does not stop",
		x.name, p.backend.Name)
}

// failure explains an exchange that ended without a result.
func (x *exchange) failure() error {
	p := x.process
	if !p.diedOf(x.err) {
		return fmt.Errorf("the %s plugin gave %s no result: %s", p.backend.Name, x.name, status.Convert(x.err).Message())
	}
	if errors.Is(x.err, errNotSent) {
		return errNotSent
	}
	outcome := "its sessions are lost"
	if p.description.Restores {
		outcome = "its sessions are restored"
	}
	return fmt.Errorf("%w during %s; it is being restarted and %s, so try again", p.death(), x.name, outcome)
}
