package session

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
)

// Session is used only by its owner goroutine, [Session.Summary] aside.
type Session struct {
	*run.Run
	ID     string
	Events sdk.Emitter
	Settings

	journal run.Journal
	// journaled are the settings that the host has.
	journaled Settings
	published time.Time
	// held and fps are as the viewer is to show them.
	held game.Input
	fps  int
	// person is what a person has done since the agent's last result.
	person personsDoings
	// RunID tells the session's run from those that a reset or a reload has replaced.
	RunID      string
	Findings   Findings
	unfinished unfinished
	summary    atomic.Pointer[Summary]
}

// Settings are what a session holds besides its run, and must also have after its plugin dies.
type Settings struct {
	Breakpoints []game.Breakpoint `json:"breakpoints,omitempty"`
	// Shortfall is set while an edit keeps the game from getting to where the session was.
	Shortfall *Shortfall `json:"shortfall,omitempty"`
}

// Shortfall is where a reload stopped, and the place that it was to reach.
type Shortfall struct {
	Branch int `json:"branch"`
	Stop   int `json:"stop"`
	Goal   int `json:"goal"`
}

// settingsEntry is the journal's entry for them. Each replaces the one before.
type settingsEntry struct {
	Settings *Settings `json:"settings"`
}

// Summary lets a session be listed while it is busy.
type Summary struct {
	Path  string
	Frame int
	State game.State
}

// New returns the session of a run.
func New(r *run.Run) *Session {
	s := &Session{Run: r, RunID: rand.Text()}
	s.summary.Store(&Summary{r.Launch.Path, r.Now.Frame, s.State()})
	return s
}

// Restore returns the session whose journal some entries are. It has no runner yet.
func Restore(pool *run.Pool, e *game.Engine, entries [][]byte) (*Session, error) {
	r, err := pool.Restore(e, run.EmptyOptions(e), entries)
	if err != nil {
		return nil, err
	}
	s := New(r)
	var last settingsEntry
	for i := len(entries) - 1; i >= 0 && last.Settings == nil; i-- {
		if bytes.HasPrefix(entries[i], []byte(settingsStart)) {
			_ = json.Unmarshal(entries[i], &last) // restoring the run has found it to be JSON
		}
	}
	if last.Settings != nil {
		s.Settings = *last.Settings
	}
	s.person.played = s.lastPlayedByPerson()
	s.catchUpJournal() // the host has all that
	return s, nil
}

const settingsStart = `{"settings":`

// Summary may be called from any goroutine.
func (s *Session) Summary() Summary { return *s.summary.Load() }

// State returns the game's, or [game.Loading] while no runner stands at the present.
func (s *Session) State() game.State {
	if c := s.Current(); c != nil {
		return c.Status.State
	}
	return game.Loading
}

// Replace puts another run in the place of the session's, which it closes.
func (s *Session) Replace(r *run.Run) {
	r.OnCaughtUp, r.OnUnwanted = s.OnCaughtUp, s.OnUnwanted
	r.NoteDrift(s.TakeDrift())
	s.Close()
	s.Run, s.RunID, s.Findings = r, rand.Text(), Findings{}
}

// Close ends the session's runners.
func (s *Session) Close() {
	s.DropUnfinished()
	s.Run.Close()
}

// RestIfUnwanted ends the session's runners, unless it has been used since they were found to be too many or idle.
func (s *Session) RestIfUnwanted() {
	if s.IsUnwanted() {
		s.DropUnfinished()
		s.Rest()
	}
}

// CatchUp brings a runner to the present if that is quick, even when a call's time is up.
func (s *Session) CatchUp(ctx context.Context) (*run.Cursor, error) {
	if c := s.Current(); c != nil {
		return c, nil
	}
	patience := 250 * time.Millisecond
	if s.Saves() {
		patience = 2 * time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return s.Live(ctx)
}

// IsUnpublished reports whether the session has a frame or a state that it has not published, as when a
// call that only looks has had to catch up.
func (s *Session) IsUnpublished() bool {
	published := s.Summary()
	return published.Frame != s.Now.Frame || published.State != s.State()
}

// Publish tells the host and the viewer how the session stands.
func (s *Session) Publish(ctx context.Context) {
	if entries, isNew := s.catchUpJournal(); isNew {
		s.Events.Rewrite(entries...)
	} else if len(entries) > 0 {
		s.Events.Record(entries...)
	}
	s.published = time.Now()
	status := game.Status{State: game.Loading, FPS: s.fps}
	if c := s.Current(); c != nil {
		status = c.Status
	}
	s.summary.Store(&Summary{s.Launch.Path, s.Now.Frame, status.State})
	s.Events.ShowStatus(s.Now.Frame, string(status.State), status.Error.String())
	if s.fps != status.FPS {
		s.fps = status.FPS
		s.Events.ShowFigures(map[string]float64{"fps": float64(s.fps)})
	}
	s.show(ctx)
}

func (s *Session) catchUpJournal() (entries [][]byte, isNew bool) {
	if entries, isNew = s.journal.CatchUp(s.Run); isNew {
		s.journaled = Settings{}
	}
	if !slices.Equal(s.Breakpoints, s.journaled.Breakpoints) || s.Shortfall != s.journaled.Shortfall {
		s.journaled = s.Settings                            // neither is ever changed in place
		text, _ := json.Marshal(settingsEntry{&s.Settings}) // it is plain data
		entries = append(entries, text)
	}
	return entries, isNew
}

// show gives the viewer the log and, if anyone is watching, the picture.
func (s *Session) show(ctx context.Context) {
	s.showLog()
	if c := s.Current(); c != nil && s.Events.Watched() {
		if shown, err := c.Picture(ctx); err == nil { // otherwise the next call starts another runner
			s.Events.ShowFrame(s.Now.Frame, shown)
		}
	}
}

// ShowAll is for someone who has just begun to watch.
func (s *Session) ShowAll(ctx context.Context) {
	s.ShowInput(s.held)
	if s.Current() != nil {
		s.show(ctx)
	} else if _, err := s.CatchUp(ctx); err == nil {
		s.Publish(ctx)
	}
}

func (s *Session) showLog() { s.Events.ShowLog(s.Transcript.TakeUnshown()...) }

// ShowInput tells the viewer what is held.
func (s *Session) ShowInput(held game.Input) {
	if s.held = held; !s.Events.Watched() {
		return
	}
	var pointer *sdk.Pointer
	if m := held.Mouse; m != nil && m.X != nil {
		pointer = &sdk.Pointer{X: float64(*m.X), Y: float64(*m.Y), Buttons: uint32(m.Buttons)}
	}
	s.Events.ShowInput(held.Names(), pointer)
}
