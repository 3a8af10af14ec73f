package host

import "cmp"

// opening is a place in the line of one client's calls that may open a session, and of the calls
// sent after them that may be meant for it. Without the line, a step sent together with its boot
// would reach the session before.
type opening struct {
	host *Host
	line line
	// lastOlder is the number of the last session from before the line formed.
	lastOlder int
	// done is closed when this call and all those ahead have left the line.
	done chan struct{}
	// opened is then the session that the last of them opened, if one did.
	opened string
}

// line names one client's calls on the sessions that one family of tools can reach.
type line struct{ client, family string }

// lineOf puts all stepped backends in one, since a session that any of them opens is there for game_*.
func lineOf(in *invocation) line {
	if in.backend == nil || in.backend.servesVerbs() {
		return line{in.client, verbFamily}
	}
	return line{in.client, in.backend.Name}
}

// joinOpenings returns a place behind ahead, which may be nil. The caller holds Host.mu.
func (h *Host) joinOpenings(l line, ahead *opening) *opening {
	o := &opening{host: h, line: l, lastOlder: h.lastSession, done: make(chan struct{})}
	if ahead != nil {
		o.lastOlder = ahead.lastOlder
	}
	h.openings[l] = o
	return o
}

// concerns reports whether a call may be meant for a session that the line has yet to open.
// The caller holds Host.mu.
func (o *opening) concerns(in *invocation) bool {
	if o == nil || !in.onSession {
		return false
	}
	named := o.host.sessions[in.sessionID]
	return named == nil || named.number > o.lastOlder
}

// leave waits for the call ahead, if there is one, and then lets the next go.
func (o *opening) leave(ahead *opening, opened string) {
	if ahead != nil {
		<-ahead.done
		opened = cmp.Or(opened, ahead.opened)
	}
	o.host.mu.Lock()
	defer o.host.mu.Unlock()
	if o.host.openings[o.line] == o {
		delete(o.host.openings, o.line)
	}
	o.opened = opened
	close(o.done)
}
