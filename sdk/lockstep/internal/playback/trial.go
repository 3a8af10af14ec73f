package playback

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// failureScale enlarges the picture of a failure.
	failureScale = 4
	// failureLines is how much of the log comes with it.
	failureLines = 20
)

// Conclude is for a replay that has been played to its end. It updates the file if it is to, and leaves a
// picture beside it for as long as it fails.
func (p *Playback) Conclude(trial replay.Trial) (verdict replay.Verdict, err error) {
	verdict = replay.Verdict{Frames: p.Run.Now.Frame, Differences: p.Differences, Rerouted: p.rerouted, ChangedFiles: p.ChangedFiles()}
	if trial.Update && !p.isBroken {
		if verdict.Updated, err = p.update(trial.Accept); err != nil {
			return verdict, err
		}
		if verdict.Differences = p.values; trial.Accept {
			verdict.Differences, verdict.Accepted = nil, p.values
		}
	}
	shown := strings.Replace(strings.TrimSuffix(filepath.Base(p.path), filepath.Ext(p.path)), ".replay", "", 1) + ".failed.png"
	shown = filepath.Join(filepath.Dir(p.path), shown)
	if len(verdict.Differences) == 0 {
		if tool.CheckWritable(shown) == nil {
			_ = os.Remove(shown) // mostly there is none
		}
		return verdict, nil
	}
	log := p.Run.Transcript.TakeUnshown()
	verdict.Log = log[max(len(log)-failureLines, 0):]
	for i, line := range verdict.Log {
		verdict.Log[i] = fmt.Sprintf("%.300s", line)
	}
	content, err := tool.EncodePNG(picture.Enlarged(p.wrong, failureScale))
	if err == nil {
		err = tool.WriteFile(shown, content)
	}
	if verdict.Picture = shown; err != nil {
		verdict.Picture, verdict.Unwritten = "", err.Error()
	}
	return verdict, nil
}

// update writes what the game does now into the replay, unless that says the same already. What it
// expects stays, unless that is to be accepted too.
func (p *Playback) update(accept bool) (changed bool, err error) {
	path, err := filepath.Abs(p.path)
	if err != nil {
		return false, err
	}
	path = tool.FollowLinks(path)
	file := *p.File
	if file.Error, file.Pictures = nil, p.got.Pictures; accept || file.State == "" || file.State == string(game.Failed) {
		file.State = p.got.State
	}
	if file.Steps = p.played; accept && len(p.values) > 0 {
		file.Expect = p.got.Expect
		for i, got := range p.between {
			file.Steps[i].Aim = &replay.Aim{Expect: got}
		}
	}
	nameGame(p.Run, &file, filepath.Dir(path))
	before, _ := p.File.Encode() // the next one reports any fault
	after, err := Encode(p.Run.Engine, &file)
	if err != nil || slices.Equal(before, after) {
		return false, err
	}
	return true, tool.WriteFile(path, after)
}

// Coverage is for a replay that was played under a probe that covers.
func (p *Playback) Coverage(ctx context.Context) (replay.Coverage, error) {
	c := p.Run.Current()
	all, err := run.Ask(ctx, c, c.Can.Lines)
	coverage := replay.Coverage{}
	note := func(lines []game.Line, ran bool) {
		for _, line := range lines {
			path := filepath.FromSlash(line.File)
			if !filepath.IsAbs(path) {
				path = filepath.Join(p.Run.Files.Folder(), path)
			}
			if coverage[path] == nil {
				coverage[path] = map[int]bool{}
			}
			coverage[path][line.Line] = ran
		}
	}
	note(all, false)
	note(p.reached, true)
	return coverage, err
}
