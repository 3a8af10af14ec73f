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

// StoredSession describes a session that is on disk, and not open in this server.
type StoredSession struct {
	ID       string    `json:"session_id"`
	Backend  string    `json:"backend"`
	Title    string    `json:"title"`
	Frame    int64     `json:"frame"`
	State    string    `json:"state,omitempty"`
	LastUsed time.Time `json:"last_used"`
	// HeldBy is the process of the server that has it open, or 0 if it can be resumed.
	HeldBy int `json:"held_by,omitempty"`
}
