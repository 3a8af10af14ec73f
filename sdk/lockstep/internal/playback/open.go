package playback

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
)

// Open reads a replay, and returns its game, which has yet to boot. options replace the replay's own.
// The caller closes the run.
func Open(pool *run.Pool, e *game.Engine, path string, options map[string]json.RawMessage) (*Playback, error) {
	file, err := replay.Read(path)
	if err != nil {
		return nil, err
	}
	p := &Playback{File: file, Differences: []replay.Difference{}, path: path, hasOtherOptions: len(options) > 0}
	if file.Backend != e.Name {
		return nil, p.fault(file.Line("backend"), fmt.Errorf("this replay is for the backend %.40q, not %s", file.Backend, e.Name))
	}
	launch, chosen := game.Launch{Seed: int(file.Seed), Date: file.Date}, run.ChosenOptions(e, file.Options)
	if _, err := run.ParseOptions(e, chosen); err != nil {
		return nil, p.fault(file.Line("options"), err)
	}
	maps.Copy(chosen, options)
	if launch.Options, err = run.ParseOptions(e, chosen); err != nil {
		return nil, err
	}
	if launch.Path, err = gameOf(e, file, path); err != nil {
		return nil, p.fault(max(file.Line("path"), file.Line("sample")), err)
	}
	if line := file.FirstCode(); e.RunsAsUser && line > 0 && !isTrusted(e, file, path, launch.Path) {
		return nil, p.fault(line, errUntrusted)
	}
	p.Run = pool.New(e, launch, e.NewFiles(launch.Path), timeline.New())
	return p, nil
}

// Of returns a playback of some steps, with nothing to check, for a run that has yet to boot.
func Of(r *run.Run) *Playback {
	return &Playback{Run: r, File: &replay.Replay{}, Differences: []replay.Difference{}}
}

func (p *Playback) fault(line int, err error) error {
	if p.path == "" || line == 0 {
		return err
	}
	return &replay.Error{Path: p.path, Line: line, Problem: err.Error()}
}

// Lay waits for the boot, and makes the replay's first plain steps the timeline that lies ahead. They are laid even
// if the boot outlasts ctx, though they cannot then be checked.
func (p *Playback) Lay(ctx context.Context) error {
	c, err := p.Run.Live(ctx)
	if err == nil {
		err = p.fit(c)
	} else if !run.IsCutShort(err) && p.path != "" {
		err = fmt.Errorf("%s: %w", p.path, err)
	}
	if err == nil || run.IsCutShort(err) {
		p.layPlain()
	}
	return err
}

// fit settles each step's input, and refuses a replay that asks for more than its game can do.
func (p *Playback) fit(c *run.Cursor) error {
	if len(p.File.Expect) > 0 && c.Can.Evaluate == nil {
		return p.fault(p.File.Line("expect"), &run.LackError{Feature: game.Expressions, Advice: p.Run.Engine.Advice})
	}
	return p.fitSteps(c, p.File.Steps, map[*game.Input]bool{nil: true})
}

func (p *Playback) fitSteps(c *run.Cursor, steps []replay.Step, settled map[*game.Input]bool) error {
	for _, s := range steps {
		var err error
		if s.Aim != nil && c.Can.Evaluate == nil {
			err = &run.LackError{Feature: game.Expressions, Advice: p.Run.Engine.Advice}
		} else if s.Aim != nil && s.Aim.Goal != nil {
			if err := p.fitSteps(c, s.Aim.Goal.Way, settled); err != nil {
				return err
			}
		} else if s.Edit != "" && c.Can.Edit == nil {
			err = fmt.Errorf("this session's engine cannot run the code of an edit%s", p.Run.Engine.Advice)
		} else if !settled[s.Input] {
			settled[s.Input] = true
			*s.Input, err = c.Controls.Settle(*s.Input)
		}
		if err != nil {
			return p.fault(s.Line, err)
		}
	}
	return nil
}

// ChangedFiles returns the files that were read and are not as the replay has them.
func (p *Playback) ChangedFiles() []string {
	changed := []string{}
	for name, content := range p.Run.Files.All() {
		if len(p.File.Hashes) > 0 && !replay.HasHash(content, p.File.Hashes[name]) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}
