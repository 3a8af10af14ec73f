package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// failureScale enlarges the picture of a failure.
const failureScale = 4

type trialArgs struct{ replay.Trial }

// TimeLimit lets a replay take as long as it needs: it has an end, and so has each of its frames.
func (trialArgs) TimeLimit() time.Duration { return 24 * time.Hour }

func (b *Backend) testAction() *tool.Tool {
	return tool.New(tool.Spec{Name: sdk.ActionTest}, func(ctx context.Context, call *tool.Call, a trialArgs) (*tool.Result, error) {
		options := map[string]json.RawMessage{}
		if a.Engine != "" {
			options["engine"], _ = json.Marshal(a.Engine) // a string
		}
		path := call.Path(a.Path)
		p, err := b.openReplay(path, options)
		if err != nil {
			return nil, err
		}
		defer p.close()
		p.output.muted, p.snapshotDue = true, p.branch.end.at+1 // it never goes back

		var reached []Line
		if a.Coverage {
			game, err := as[Coverer](p.run, "measure coverage")
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			defer game.Cover(func(line Line) { reached = append(reached, line) })()
			game.Restart()
		}
		if err := p.play(ctx, call); err != nil {
			return nil, err
		}
		verdict, err := p.conclude(path, a.Update)
		if err != nil {
			return nil, err
		}
		result, err := tool.JSON(verdict)
		if err == nil && a.Coverage {
			result.Images = [][]byte{p.coverage(reached)}
		}
		return result, err
	})
}

// conclude updates the replay if it is to, and leaves a picture beside it for as long as it fails.
func (p *playback) conclude(path string, update bool) (verdict replay.Verdict, err error) {
	verdict = replay.Verdict{Frames: p.now.frame, Differences: p.differences, ChangedFiles: p.changedFiles()}
	if update && !p.isBroken {
		if verdict.Updated, err = p.update(path); err != nil {
			return verdict, err
		}
		verdict.Differences = nil
	}
	picture := strings.Replace(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ".replay", "", 1) + ".failed.png"
	picture = filepath.Join(filepath.Dir(path), picture)
	if len(verdict.Differences) == 0 {
		if tool.CheckWritable(picture) == nil {
			_ = os.Remove(picture) // mostly there is none
		}
		return verdict, nil
	}
	content, err := tool.EncodePNG(enlargedToFit(p.wrong, failureScale))
	if err == nil {
		err = tool.WriteFile(picture, content)
	}
	if verdict.Picture = picture; err != nil {
		verdict.Picture, verdict.Unwritten = "", err.Error()
	}
	return verdict, nil
}

// update writes what the game does now into the replay, unless that says the same already.
func (p *playback) update(path string) (changed bool, err error) {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return false, err
	}
	file := *p.file
	file.State, file.Error, file.Expect, file.Pictures = p.got.State, nil, p.got.Expect, p.got.Pictures
	p.nameGame(&file, folder)
	before, _ := p.file.Encode() // the next one reports any fault
	after, err := file.Encode()
	if err != nil || slices.Equal(before, after) {
		return false, err
	}
	return true, tool.WriteFile(path, after)
}

func (p *playback) coverage(reached []Line) []byte {
	coverage := replay.Coverage{}
	note := func(lines []Line, ran bool) {
		for _, line := range lines {
			path := filepath.FromSlash(line.File)
			if !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(p.launch.Path), path)
			}
			if coverage[path] == nil {
				coverage[path] = map[int]bool{}
			}
			coverage[path][line.Line] = ran
		}
	}
	note(p.game.(Coverer).Lines(), false)
	note(reached, true)
	content, _ := json.Marshal(coverage) // plain data
	return content
}
