package wire

// The in-app library adds two things to the protocol, both for a viewer: a feed, and typing.
const (
	// LibraryKey is in the _meta of the library's tools/list result.
	LibraryKey = "playhead/inapp"
	// FeedTool takes [FeedArgs] and returns a [Feed]. It is not listed, as it
	// is of no use to an agent.
	FeedTool = "playhead_feed"
	// TypeTool takes [TypeArgs] and returns [Typed]. It is not listed either.
	TypeTool = "playhead_type"
)

// IsForViewer reports whether a tool is one of those two.
func IsForViewer(name string) bool { return name == FeedTool || name == TypeTool }

// TypeArgs have a character that a person has typed, which need not be on a key that the app knows.
type TypeArgs struct {
	Character string `json:"character" required:"true"`
}

// Typed says whether it is on such a key, which was then pressed too.
type Typed struct {
	IsKey bool `json:"is_key"`
}

// Cursor marks how much of an app's life a reader has seen.
type Cursor struct {
	// Run tells one start of the app from another.
	Run   string `json:"run"`
	Frame int    `json:"frame"`
	Line  int    `json:"line"`
}

// FeedArgs are the arguments of [FeedTool].
type FeedArgs struct {
	Since Cursor `json:"since"`
	// Picture asks for the frame too.
	Picture bool `json:"picture"`
}

// Feed is what is held now, and what has happened since a [Cursor].
type Feed struct {
	Next Cursor   `json:"next"`
	Log  []string `json:"log"`
	Keys []string `json:"keys"`
	// Pointer is the injected pointer, unless it is quiet.
	Pointer *Pointer `json:"pointer"`
	Gate    Gate     `json:"gate"`
	// FrameMS has the time of each frame since, oldest first.
	FrameMS []float64 `json:"frame_ms"`
	// Figures are means over the last few frames: fps, frame_ms and draw_ms.
	Figures map[string]float64 `json:"figures"`
}

// Pointer is a position in framebuffer pixels, and the buttons held there:
// 1 left, 2 right, 4 middle.
type Pointer struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Buttons uint32  `json:"buttons"`
}

// Gate says whether the person's input reaches the app.
type Gate struct {
	Enabled bool `json:"enabled"`
	// SecondsLeft is nil for a block that has no deadline.
	SecondsLeft *float64 `json:"seconds_left"`
}
