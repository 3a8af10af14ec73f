package tool

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// WorkTime is how long a handler may work before its context ends. It leaves
// time to wind up and answer within the 25 s that a client is promised.
const WorkTime = 20 * time.Second

const progressInterval = 200 * time.Millisecond

// Call is one use of a tool. Whoever serves the tool fills it in; the zero
// value is a call from an unknown client in the working folder.
type Call struct {
	// Name is the tool's name as the client knows it, prefix included.
	Name string
	// Client tells callers apart. It is empty for one that has no identity.
	Client string
	// Root is the folder where the caller's relative paths start.
	Root string
	// Session is the session that the host took the call to be for, if any.
	Session string
	// Action marks a call that no agent made: it is for a person or the host.
	Action bool
	// ReadOnly is the tool's own [Spec.ReadOnly]. [Tool.Run] sets it.
	ReadOnly bool
	// Time replaces [WorkTime] when it is not zero.
	Time time.Duration

	// OnProgress, if set, receives progress reports, one at a time.
	OnProgress func(done, total float64, message string)
	// OnMoreTime, if set, is told before the handler starts that the arguments
	// asked for a longer limit.
	OnMoreTime func(limit time.Duration)

	mu       sync.Mutex
	reported time.Time
}

// Path resolves a path that the caller gave against the caller's root.
func (c *Call) Path(path string) string {
	if path = ExpandHome(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Root, path)
}

// ExpandHome takes a first folder named ~ for the user's home, as a shell would have. Arguments
// and a client's settings pass through none.
func ExpandHome(path string) string {
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	if home, err := os.UserHomeDir(); first == "~" && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// Progress reports how far the work has come; total is 0 when unknown. It
// passes on a few reports a second, so it may be called for every frame, and
// from any goroutine until the handler returns.
func (c *Call) Progress(done, total float64, message string) {
	if c.OnProgress == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.reported) >= progressInterval {
		c.reported = time.Now()
		c.OnProgress(done, total, message)
	}
}

// begin starts the call's clock and returns its time limit.
func (c *Call) begin(args any, more time.Duration) time.Duration {
	c.reported = time.Now()
	limit := cmp.Or(c.Time, WorkTime)
	if asked, ok := args.(TimeLimiter); ok && asked.TimeLimit()+more > limit {
		limit = asked.TimeLimit() + more
		if c.OnMoreTime != nil {
			c.OnMoreTime(limit)
		}
	}
	return limit
}
