package tool

import "time"

// Report describes a call for someone who watches the server. There is one as
// the call begins and another, with the same Number, when it has answered.
type Report struct {
	Number int
	// Name is the tool's, prefix included.
	Name string
	// Session is empty when the call has none, or has yet to open it.
	Session   string
	Arguments string
	Began     time.Time
	// Result is nil until the call has answered.
	Result *Result
	Took   time.Duration
}
