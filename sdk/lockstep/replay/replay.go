package replay

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/playhead-dev/playhead/sdk/game"
)

// Format is the newest version that is read. A file is written in the oldest that can hold it.
const Format = 2

// Suffix ends the name of a replay file.
const Suffix = game.ReplaySuffix

// IsName reports whether a path is named as a replay is. That includes what a browser makes of a
// second download: "game.replay (1).json".
func IsName(path string) bool { return names.MatchString(path) }

var names = regexp.MustCompile(`(?i)\.replay( ?\(\d+\))?\.json$`)

// The limits on one replay.
const (
	MaxSize       = 64 << 20
	MaxFrames     = 2_000_000
	MaxStepFrames = 36_000
	MaxEdit       = 64 << 10
	MaxExpected   = 64
)

// Replay is one file.
type Replay struct {
	Backend string
	// Path leads to the game from the file's folder, with forward slashes, or is absolute. A game
	// that comes with its engine has a Sample instead.
	Path   string
	Sample string
	// Hashes has the [Hash] of each file that the game read, by its path from the game's folder.
	Hashes map[string]string
	Seed   int32
	Date   time.Time
	// Options are the engine's own boot arguments.
	Options map[string]json.RawMessage
	Steps   []Step
	// State is the game's at the end, and Error what it had failed with. Either may be empty.
	State  string
	Error  json.RawMessage
	Expect []Expectation
	// Pictures has the checksum of each frame as it ended, from frame 0.
	Pictures []uint32

	// lines has the line of each member of a file that was read.
	lines map[string]int
}

// Step is frames with one input, one edit, a goal or a check.
type Step struct {
	// Input is nil when nothing is held. Steps may share it.
	*game.Input
	Frames int    `json:"frames,omitempty"`
	Edit   string `json:"edit,omitempty"`
	// Person marks what was played in the viewer.
	Person bool `json:"person,omitempty"`
	// Aim is nil for a plain step.
	Aim *Aim `json:"-"`
	// Line is where a file that was read has it.
	Line int `json:"-"`
}

// format returns the oldest version that can hold the step.
func (s Step) format() int {
	if s.Aim != nil {
		return 2
	}
	if in := s.Input; in != nil {
		m := in.Mouse
		if in.Text != "" || len(in.Touches)+len(in.Axes) > 0 || m != nil && (m.X == nil || m.Wheel != 0 || m.DX != 0 || m.DY != 0) {
			return 2
		}
	}
	return 1
}

// Expectation is an expression and the value that it had.
type Expectation struct {
	Expression string          `json:"expression"`
	Value      json.RawMessage `json:"value"`
	// Line is where a file that was read has it.
	Line int `json:"-"`
}

// Frames returns the number of the last frame, as the steps went last.
func (r *Replay) Frames() (total int) {
	for _, step := range r.Steps {
		if step.Aim == nil {
			total += step.Frames
			continue
		}
		for _, plain := range step.Plain() {
			total += plain.Frames
		}
	}
	return total
}

// Line returns where a file that was read has a member, or 1.
func (r *Replay) Line(member string) int { return max(r.lines[member], 1) }

// Error is a fault in a replay file.
type Error struct {
	Path    string
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Problem) }

// Hash is the start of a file's SHA-256. For text, line ends and a byte-order mark make no difference.
func Hash(content []byte) string {
	if text := plainText(content); bytes.IndexByte(text, 0) < 0 {
		return hashOfText(text)
	}
	return hashOf(content)
}

// HasHash reports whether a file is the one that a replay has a hash of. Format 1 may have taken a
// binary file for text.
func HasHash(content []byte, hash string) bool {
	return Hash(content) == hash || hashOfText(plainText(content)) == hash
}

func hashOfText(text []byte) string { return hashOf(bytes.TrimRight(text, "\n")) }

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// plainText returns content with no byte-order mark and with \n for line ends.
func plainText(content []byte) []byte {
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot decode
	if bytes.IndexByte(content, '\r') < 0 {
		return content
	}
	return []byte(lineEnds.Replace(string(content)))
}
