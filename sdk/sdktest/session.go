package sdktest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// session is one that a check has opened.
type session struct {
	*process
	id   string
	open *pluginpb.Open
	// answered is how many events came before its latest result: all that would outlive a crash.
	answered uint64
	// about is what booting a stepped game said of it.
	about about
}

// isLockstep reports whether the plugin has the tools that package lockstep gives every engine.
func (p *process) isLockstep() bool {
	return !slices.ContainsFunc([]string{"boot", "step", "play", "screen", "reset", "seek"}, func(name string) bool {
		return !slices.Contains(p.description.Verbs, name)
	})
}

func (p *process) tool(name string) *pluginpb.Tool {
	for _, t := range p.description.Tools {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// opener is the call that opens a session.
func (p *process) opener() (Call, error) {
	if p.Open.Tool != "" {
		return p.Open, nil
	}
	if p.tool("boot") == nil {
		return Call{}, skip("it has no tool boot; if it has sessions, give the call that opens one")
	}
	schema, err := schemaOf(p.tool("boot"))
	if err != nil {
		return Call{}, err
	}
	game := p.Game
	if _, err := os.Stat(game); err == nil && game != "demo" {
		game, _ = filepath.Abs(game) // the plugin's root is another folder
	}
	if p.isLockstep() {
		return Call{"boot", map[string]any{"path": game, "seed": 1, "options": p.Options}}, nil
	}
	boot := Call{"boot", map[string]any{}}
	for name := range schema.Properties {
		if (name == "path" || strings.HasSuffix(name, "_path")) && slices.Contains(schema.Required, name) {
			boot.Arguments[name] = game
		} else if name == "seed" {
			boot.Arguments[name] = 1
		}
	}
	return boot, nil
}

func (p *process) openSession() (*session, error) {
	opener, err := p.opener()
	if err != nil {
		return nil, err
	}
	before := len(p.events.all())
	opening := opener.on("")
	opening.isVerb = p.isLockstep() && p.Open.Tool == ""
	result, err := p.must(opening)
	if err != nil {
		return nil, fmt.Errorf("%w (the check needs a game, or a call, that opens a session)", err)
	}
	for _, event := range p.events.all()[before:] {
		if open := event.GetOpen(); open != nil {
			s := &session{process: p, id: event.SessionId, open: open, answered: result.EventsSent}
			if p.isLockstep() {
				err = s.introduce(result.Text)
			}
			return s, err
		}
	}
	return nil, fmt.Errorf("%s answered before it had opened a session; send Open, and wait for the Grant", opener.Tool)
}

// do is must, on this session.
func (s *session) do(r request) (*pluginpb.Result, error) {
	r.sessionID = s.id
	result, err := s.exchange(r)
	if err != nil {
		return nil, err
	}
	// A game's own failure is JSON, and is a state like any other.
	if s.answered = result.EventsSent; result.IsError && !strings.HasPrefix(result.Text, "{") {
		return nil, fmt.Errorf("%v was refused: %.300s", r, result.Text)
	}
	return result, nil
}

// timeline is what a host would keep of the session, had the plugin died on its latest answer.
func (s *session) timeline() (entries [][]byte) {
	for _, event := range s.events.all()[:s.answered] {
		if t := event.GetTimeline(); t != nil && event.SessionId == s.id {
			if t.Replace {
				entries = nil
			}
			entries = append(entries, t.Entries...)
		}
	}
	return entries
}
