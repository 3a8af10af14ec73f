package replay

import "encoding/json"

// Trial is the arguments of the action "test", which runs one replay.
type Trial struct {
	Path string `json:"path" required:"true"`
	// Engine replaces the boot argument of that name.
	Engine string `json:"engine,omitempty"`
	// Update writes the pictures, the hashes and the ways of now into the file, unless the game fails. Accept
	// writes its values too.
	Update bool `json:"update,omitempty"`
	Accept bool `json:"accept,omitempty"`
	// Coverage asks for a [Coverage], which comes as the result's file: it may be too long for its text.
	Coverage bool `json:"coverage,omitempty"`
}

// Verdict is the result of a [Trial]. A replay that could not be run gets a refusal instead.
type Verdict struct {
	Frames int `json:"frames"`
	// Differences is empty for a replay that passed.
	Differences []Difference `json:"differences"`
	Updated     bool         `json:"updated,omitempty"`
	// Rerouted has each goal that was reached by a new way.
	Rerouted []Reroute `json:"rerouted,omitempty"`
	// Accepted are the values that an update has changed.
	Accepted []Difference `json:"accepted,omitempty"`
	// Log is the end of what the game said, in a replay that failed.
	Log []string `json:"log,omitempty"`
	// ChangedFiles are those of the game that are not as they were when the replay was saved.
	ChangedFiles []string `json:"changed_files,omitempty"`
	// Picture is the file that shows the frame of the first difference, or else Unwritten says why not.
	Picture   string `json:"picture,omitempty"`
	Unwritten string `json:"unwritten,omitempty"`
}

// Reroute is a goal that its stored way no longer reaches, and another does.
type Reroute struct {
	Line int    `json:"line"`
	Goal string `json:"goal"`
	// Why says what became of the stored way, and Frame is where the new one ends.
	Why   string `json:"why"`
	Frame int    `json:"frame"`
	// FramesTried is 0 when a small change was enough.
	FramesTried int `json:"frames_tried"`
}

// Difference is one way in which a game did not do as a replay says.
type Difference struct {
	Frame int `json:"frame"`
	// What is "picture", "pictures", "state", "last frame", "edit", a budget's name, or an expression with the way to its first wrong part.
	What string `json:"what"`
	// Line is the replay's: the step that holds the frame, or the expression.
	Line int             `json:"line"`
	Want json.RawMessage `json:"want"`
	Got  json.RawMessage `json:"got"`
	// Error is the game's or the expression's, as text for a person.
	Error string `json:"error,omitempty"`
}

// Coverage says, for each source file's whole path, whether each line that can run did.
type Coverage map[string]map[int]bool
