package bridge

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/playhead-dev/playhead/sdk/game"
)

type bootMessage struct {
	Protocol    int    `json:"protocol"`
	Path        string `json:"path"`
	Folder      string `json:"folder"`
	Saves       string `json:"saves"`
	Seed        int    `json:"seed"`
	Date        int64  `json:"date"`
	Options     any    `json:"options"`
	Extra       any    `json:"extra,omitempty"`
	IsFirst     bool   `json:"first,omitempty"`
	IsInspected bool   `json:"inspected,omitempty"`
	Probe       *probe `json:"probe,omitempty"`
}

type bootAnswer struct {
	outcome
	Can         []string       `json:"can"`
	Buttons     []string       `json:"buttons"`
	PlayButtons []string       `json:"play_buttons"`
	Details     map[string]any `json:"details"`
	Views       []string       `json:"views"`
	// Inspect names the probes that work only after a boot with "inspected".
	Inspect   []string `json:"inspect"`
	Megabytes int      `json:"megabytes"`
}

type runMessage struct {
	Spans            []span   `json:"spans"`
	IsFirst          bool     `json:"first,omitempty"`
	Milliseconds     int      `json:"ms,omitempty"`
	Pilot            string   `json:"pilot,omitempty"`
	Until            []string `json:"until,omitempty"`
	IsLenient        bool     `json:"lenient,omitempty"`
	Watch            []string `json:"watch,omitempty"`
	WatchesEachFrame bool     `json:"each_frame,omitempty"`
	Digest           bool     `json:"digest,omitempty"`
	DigestAt         []int    `json:"digest_at,omitempty"`
	Probe            *probe   `json:"probe,omitempty"`
}

type span struct {
	Frames int        `json:"frames"`
	Input  game.Input `json:"input"`
}

// outcome is what came of a boot, a run or an edit.
type outcome struct {
	Frames         *int            `json:"frames"`
	State          game.State      `json:"state"`
	FPS            float64         `json:"fps"`
	Error          *gameError      `json:"error"`
	Pause          json.RawMessage `json:"pause"`
	RepeatedErrors int             `json:"repeated_errors"`

	Digest  *checksum `json:"digest"`
	Digests []struct {
		Frame int      `json:"frame"`
		Sum   checksum `json:"sum"`
	} `json:"digests"`
	Until   []value `json:"until"`
	Samples []struct {
		Frame  int     `json:"frame"`
		Values []value `json:"values"`
	} `json:"samples"`
	Returned []json.RawMessage `json:"returned"`

	Writes     []game.FrameWrite `json:"writes"`
	Reached    []game.Line       `json:"reached"`
	FrameCosts []float64         `json:"frame_costs"`
	Functions  []struct {
		game.Line
		Name  string  `json:"name"`
		Calls int     `json:"calls"`
		Self  float64 `json:"self"`
		Total float64 `json:"total"`
	} `json:"functions"`
	Lines []struct {
		game.Line
		Runs int     `json:"runs"`
		Cost float64 `json:"cost"`
	} `json:"lines"`
}

type gameError struct {
	game.Error
	CarriesOn bool `json:"carries_on"`
	IsUnbuilt bool `json:"unbuilt"`
}

// checksum takes the low bits of any whole number, as many languages have only signed ones.
type checksum int64

// envelope is what any line from a script may have.
type envelope struct {
	Tell        string              `json:"tell"`
	Refuse      string              `json:"refuse"`
	IsMalformed bool                `json:"malformed"`
	Broken      string              `json:"broken"`
	Log         []string            `json:"log"`
	Lists       map[string][]string `json:"lists"`
	Bytes       int                 `json:"bytes"`
}

type value struct {
	Value       json.RawMessage `json:"value"`
	Holds       *bool           `json:"holds"`
	Error       string          `json:"error"`
	IsMalformed bool            `json:"malformed"`
}

func valuesOf(given []value) []game.Value {
	if given == nil {
		return nil
	}
	values := make([]game.Value, len(given))
	for i, v := range given {
		if v.Error != "" {
			values[i].Err = problem(v.Error, v.IsMalformed)
			continue
		}
		text := compact(v.Value)
		if values[i] = (game.Value{JSON: text, IsTrue: string(text) != "null" && string(text) != "false"}); v.Holds != nil {
			values[i].IsTrue = *v.Holds
		}
	}
	return values
}

// compact gives a value one spelling, and null for none.
func compact(text json.RawMessage) json.RawMessage {
	var tight bytes.Buffer
	if json.Compact(&tight, text) != nil {
		return json.RawMessage("null")
	}
	return bytes.ToValidUTF8(tight.Bytes(), []byte("\uFFFD"))
}

// syntaxError is a [game.Malformed].
type syntaxError string

func (e syntaxError) Error() string   { return string(e) }
func (syntaxError) IsMalformed() bool { return true }

func problem(text string, isMalformed bool) error {
	if isMalformed {
		return syntaxError(text)
	}
	return errors.New(text)
}

type probe struct {
	Writes      *target           `json:"writes,omitempty"`
	Profile     bool              `json:"profile,omitempty"`
	Cover       bool              `json:"cover,omitempty"`
	Breakpoints []game.Breakpoint `json:"breakpoints,omitempty"`
	Motion      game.Motion       `json:"motion,omitempty"`
	PauseAt     json.RawMessage   `json:"pause_at,omitempty"`
}

type target struct {
	Path        string `json:"path,omitempty"`
	Addr        *int   `json:"addr,omitempty"`
	Pixel       []int  `json:"pixel,omitempty"`
	ChangesOnly bool   `json:"changes_only,omitempty"`
	Limit       int    `json:"limit"`
}

func probeOf(p game.Probe) *probe {
	if p.IsZero() {
		return nil
	}
	sent := &probe{Profile: p.Profile, Cover: p.Cover, Breakpoints: p.Breakpoints, Motion: p.Motion, PauseAt: p.PauseAt}
	if w := p.Writes; w != nil {
		if sent.Writes = (&target{Path: w.Path, Addr: w.Addr, ChangesOnly: w.ChangesOnly, Limit: w.Limit}); w.Pixel != nil {
			sent.Writes.Pixel = []int{w.Pixel.X, w.Pixel.Y}
		}
	}
	return sent
}
