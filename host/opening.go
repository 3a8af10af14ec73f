package host

import "cmp"

// opening is a place in the line of one client's calls that may open a session, and of the calls
// sent after them that may be meant for it. Without the line, a step sent together with its boot
// would reach the session before.
type opening struct {
	backend *backend
	client  string
	// lastOlder is the number of the last session from before the line formed.
	lastOlder int
	// done is closed when this call and all those ahead have left the line.
	done chan struct{}
	// opened is then the session that the last of them opened, if one did.
	opened string
}

// joinOpenings returns a place behind ahead, which may be nil. The caller holds host.mu.
func (b *backend) joinOpenings(client string, ahead *opening) *opening {
	o := &opening{backend: b, client: client, lastOlder: b.host.lastSession, done: make(chan struct{})}
	if ahead != nil {
		o.lastOlder = ahead.lastOlder
	}
	b.openings[client] = o
	return o
}

// concerns reports whether a call may be meant for a session that the line has yet to open.
// The caller holds host.mu.
func (o *opening) concerns(in *invocation) bool {
	if o == nil || !in.onSession {
		return false
	}
	named := o.backend.host.sessions[in.sessionID]
	return named == nil || named.number > o.lastOlder
}

// leave waits for the call ahead, if there is one, and then lets the next go.
func (o *opening) leave(ahead *opening, opened string) {
	if ahead != nil {
		<-ahead.done
		opened = cmp.Or(opened, ahead.opened)
	}
	o.backend.host.mu.Lock()
	defer o.backend.host.mu.Unlock()
	if o.backend.openings[o.client] == o {
		delete(o.backend.openings, o.client)
	}
	o.opened = opened
	close(o.done)
}
