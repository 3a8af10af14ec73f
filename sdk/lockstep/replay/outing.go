package replay

import "encoding/json"

// Outing is the arguments of the action "run", which plays a game or a replay with no session. What the
// game says comes as it goes, in reports of progress: each message is a JSON list of [Said].
type Outing struct {
	Path string `json:"path" required:"true"`
	// Seed is 1 when it is nil, or a replay's own.
	Seed    *int32          `json:"seed,omitempty"`
	Options json.RawMessage `json:"options,omitempty"`
	// Steps follow those of a replay, and then come Frames with nothing held.
	Steps  []json.RawMessage `json:"steps,omitempty"`
	Frames int               `json:"frames,omitempty" min:"0" max:"2000000"`
	// PNG and GIF are files to write.
	PNG string `json:"png,omitempty"`
	GIF string `json:"gif,omitempty"`
}

// Said is a line of a game's, with the list of a result that it would be in.
type Said struct {
	List string `json:"list"`
	Line string `json:"line"`
}

// Ending is the result of an [Outing].
type Ending struct {
	Frame int `json:"frame"`
	// Error is the game's first, as text for a person, and ErrorFrame the frame that had it.
	Error      string `json:"error,omitempty"`
	ErrorFrame int    `json:"error_frame,omitempty"`
}
