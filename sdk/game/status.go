package game

import (
	"encoding/json"
	"fmt"
	"strings"
)

// State says whether a game can go on.
type State string

// The states.
const (
	Ready  State = "ready"
	Break  State = "break" // paused inside a frame
	Ended  State = "ended"
	Failed State = "error"
	// Loading is a session's state, never a game's: its runner is still on the way to its frame.
	Loading State = "loading"
)

// usualFPS stands in for the rate of a game that gives none.
const usualFPS = 60

// Status is how a game stands.
type Status struct {
	State State
	FPS   int
	// Error is set in the state [Failed].
	Error *Error
	// Details is a struct or a map of what the result of booting adds. It may be nil.
	Details any
	// CarriesOn means that the frame which failed has ended, and the engine would run the next. An
	// error that has been reported once must not stop a batch again: see [Ran.RepeatedErrors].
	CarriesOn bool
	// Pause, in a runner's state [Break], describes where in its frame it is, for [Probe.PauseAt].
	Pause json.RawMessage
}

// CanGoOn reports whether another frame can begin.
func (s Status) CanGoOn() bool { return s.State == Ready || s.State == Failed && s.CarriesOn }

// IsInsideFrame reports whether the last frame has not run to its end.
func (s Status) IsInsideFrame() bool { return s.State == Break || s.State == Failed && !s.CarriesOn }

// Rate returns the frames in a second of the game's time, which is never 0.
func (s Status) Rate() int {
	if s.FPS <= 0 {
		return usualFPS
	}
	return s.FPS
}

// Error is a fault in a game's own code.
type Error struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	// Line is as an editor shows that file.
	Line   int    `json:"line,omitempty"`
	Source string `json:"source,omitempty"`
	// Stack has a line of text for each call, innermost first.
	Stack []string `json:"stack"`
	// Unbuilt means that the code did not compile, so none of it ran.
	Unbuilt bool `json:"-"`
}

// String words the error for a person. It is empty for nil.
func (e *Error) String() string {
	switch {
	case e == nil:
		return ""
	case e.File == "":
		return e.Message
	}
	head := fmt.Sprintf("%s:%d: %s\n    %s", e.File, e.Line, e.Message, e.Source)
	return strings.Join(append([]string{head}, e.Stack...), "\n  in ")
}
