package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// bootReplay opens a replay at its last frame, and returns what the result of booting adds. Options
// that the caller chose replace the replay's.
func (b *Backend) bootReplay(ctx context.Context, call *tool.Call, args gameArgs, seed *int32) (*run, object, error) {
	p, err := b.openReplay(call.Path(args.Path), b.engine.chosenOptions(args.Options))
	if err != nil {
		return nil, nil, err
	}
	if seed != nil && *seed != p.file.Seed {
		p.close()
		return nil, nil, tool.BadArguments("seed is %d, but this replay has the seed %d; leave it out", *seed, p.file.Seed)
	}
	var more object
	if err := more.note(p.play(ctx, call)); err != nil {
		p.close()
		return nil, nil, err
	}
	more.put("replay", object{{"changed_files", p.changedFiles()}, {"differences", p.differences}})
	return p.run, more, nil
}

// openReplay boots a replay's game, with its steps as the timeline that lies ahead.
func (b *Backend) openReplay(path string, options map[string]json.RawMessage) (*playback, error) {
	file, err := replay.Read(path)
	if err != nil {
		return nil, err
	}
	fault := func(line int, err error) error { return &replay.Error{Path: path, Line: line, Problem: err.Error()} }
	e := b.engine
	if file.Backend != e.Name {
		return nil, fault(file.Line("backend"), fmt.Errorf("this replay is for the backend %.40q, not %s", file.Backend, e.Name))
	}
	played := newTimeline()
	for _, s := range file.Steps {
		next, err := e.spanOf(s)
		if err != nil {
			return nil, fault(s.Line, err)
		}
		played.record(next)
	}

	launch, chosen := Launch{Seed: int(file.Seed), Date: file.Date}, e.chosenOptions(file.Options)
	if _, err := e.parseOptions(chosen); err != nil {
		return nil, fault(file.Line("options"), err)
	}
	maps.Copy(chosen, options)
	if launch.Options, err = e.parseOptions(chosen); err != nil {
		return nil, err
	}
	if launch.Path, err = e.gameOf(file, path); err != nil {
		return nil, fault(max(file.Line("path"), file.Line("sample")), err)
	}
	r, err := e.startRun(launch, e.newFiles(launch.Path), played.rewound(), b.snapshots)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := &playback{run: r, file: file, hasOtherOptions: len(options) > 0, differences: []replay.Difference{}}
	if line, err := p.checkAbilities(); err != nil {
		r.close()
		return nil, fault(line, err)
	}
	return p, nil
}

func (e *Engine) spanOf(s replay.Step) (span, error) {
	for _, name := range slices.Concat(s.Buttons, s.Player2) {
		if !slices.Contains(e.Buttons, name) {
			return span{}, fmt.Errorf("there is no button %.40q; the buttons are %s", name, strings.Join(e.Buttons, ", "))
		}
	}
	if len(s.Player2) > 0 && !e.has(SecondPlayer) || s.Mouse != nil && !e.has(Mouse) || len(s.Keys) > 0 && !e.has(Keyboard) {
		return span{}, fmt.Errorf("this step has a second player, a mouse or keys, which %s does not take", e.Name)
	}
	input := e.inputOf(step{Buttons: s.Buttons, Player2: s.Player2, Mouse: (*Pointer)(s.Mouse), Keys: s.Keys})
	return span{Frames: s.Frames, Input: input, Edit: s.Edit, Person: s.Person}, nil
}

// gameOf returns the path of a replay's game. A download has the game's whole path on the machine that
// made it, so where that leads nowhere, the game is looked for beside the replay and one folder up.
func (e *Engine) gameOf(file *replay.Replay, replayPath string) (string, error) {
	if file.Sample != "" {
		if sample, ok := e.Samples[file.Sample]; ok {
			return sample.FileName, nil
		}
		return "", fmt.Errorf("%s comes with no %s named %.40q", e.Name, e.Noun, file.Sample)
	}
	folder, err := filepath.Abs(filepath.Dir(replayPath))
	if err != nil {
		return "", err
	}
	named := filepath.FromSlash(file.Path)
	places := []string{filepath.Join(folder, named)}
	if strings.HasPrefix(file.Path, "/") || strings.Index(file.Path, ":/") == 1 { // whole, on any system
		places = []string{named, filepath.Join(folder, filepath.Base(named)), filepath.Join(folder, "..", filepath.Base(named))}
	}
	for _, place := range places {
		if _, err := os.Stat(place); err == nil && filepath.IsAbs(place) {
			return place, nil
		}
	}
	return "", fmt.Errorf(`there is no %s at %s; set "path" to the way to it from the replay's folder`, e.Noun, places[0])
}

// checkAbilities refuses a replay that asks for more than its game can do, and says at which line.
func (p *playback) checkAbilities() (line int, err error) {
	if i := slices.IndexFunc(p.file.Steps, func(s replay.Step) bool { return s.Edit != "" }); i >= 0 {
		_, err = as[Editor](p.run, "run the code of an edit")
		line = p.file.Steps[i].Line
	}
	if err == nil && len(p.file.Expect) > 0 {
		_, err = as[Evaluator](p.run, "evaluate expressions")
		line = p.file.Line("expect")
	}
	return line, err
}

// changedFiles returns the files that were read and are not as the replay has them.
func (p *playback) changedFiles() []string {
	changed := []string{}
	for name, hash := range p.files.hashes(filepath.Dir(p.launch.Path)) {
		if len(p.file.Hashes) > 0 && p.file.Hashes[name] != hash {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}
