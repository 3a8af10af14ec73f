package lockstep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/playback"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// untimed lets a replay take as long as it needs: it has an end, and so has each of its frames.
type untimed struct{}

func (untimed) TimeLimit() time.Duration { return 24 * time.Hour }

// testAction runs one replay for playhead test.
func (b *Backend) testAction() *tool.Tool {
	type args struct {
		replay.Trial
		untimed
	}
	return tool.New(tool.Spec{Name: sdk.ActionTest}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		options := map[string]json.RawMessage{}
		if a.Engine != "" {
			options["engine"], _ = json.Marshal(a.Engine) // a string
		}
		p, err := playback.Open(b.pool, b.engine, call.Path(a.Path), options)
		if err != nil {
			return nil, err
		}
		defer p.Run.Close()
		probe := game.Probe{Cover: a.Coverage}
		p.Reroutes = true
		p.Run.NeverGoesBack()
		p.Run.Begin(probe)
		if err = p.Lay(ctx); err == nil && a.Coverage {
			if err = p.Run.Need(ctx, game.Coverage); err != nil {
				err = fmt.Errorf("%s: %w", call.Path(a.Path), err)
			}
		}
		if err == nil {
			err = p.Play(ctx, probe, progressOf(call))
		}
		if err != nil {
			return nil, err
		}
		return concludeTrial(ctx, p, a.Trial)
	})
}

func concludeTrial(ctx context.Context, p *playback.Playback, trial replay.Trial) (*tool.Result, error) {
	verdict, err := p.Conclude(trial)
	if err != nil {
		return nil, err
	}
	result, err := tool.JSON(verdict)
	if err != nil || !trial.Coverage {
		return result, err
	}
	coverage, err := p.Coverage(ctx)
	content, _ := json.Marshal(coverage) // plain data
	result.Images = [][]byte{content}
	return result, err
}

// runAction plays a game or a replay for playhead run.
func (b *Backend) runAction() *tool.Tool {
	type args struct {
		replay.Outing
		untimed
	}
	return tool.New(tool.Spec{Name: sdk.ActionRun}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		p, err := b.openOuting(call, a.Outing)
		if err != nil {
			return nil, err
		}
		defer p.Run.Close()
		relay := relay{call: call}
		defer relay.flush()
		p.Run.Transcript.Instead = relay.add
		p.Run.NeverGoesBack()
		p.Run.Begin(game.Probe{})
		if err := p.Lay(ctx); err != nil {
			return nil, err
		}
		ending, err := p.Show(ctx, a.PNG, a.GIF, relay.progress)
		if err != nil {
			return nil, err
		}
		return tool.JSON(ending)
	})
}

func (b *Backend) openOuting(call *tool.Call, a replay.Outing) (p *playback.Playback, err error) {
	var steps []replay.Step
	for i, text := range a.Steps {
		step, err := replay.ParseStep(text)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		steps = append(steps, step)
	}
	if a.Frames > 0 {
		steps = append(steps, replay.Step{Frames: a.Frames})
	}
	args := verbs.GameArgs{Path: a.Path, Options: a.Options}
	if replay.IsName(a.Path) {
		p, err = b.openReplay(call, args, a.Seed)
	} else {
		var r *run.Run
		r, err = b.newRun(call, args, int(*cmp.Or(a.Seed, new(int32(1)))))
		p = playback.Of(r)
	}
	if err != nil {
		return nil, err
	}
	if p.File.Steps = append(p.File.Steps, steps...); a.GIF != "" && p.File.Frames() > MaxGIFFrames {
		p.Run.Close()
		return nil, fmt.Errorf("that is %d frames, but a GIF holds at most %d", p.File.Frames(), MaxGIFFrames)
	}
	return p, nil
}

// relay passes on all that a game says, many lines to a report of progress.
type relay struct {
	call *tool.Call

	mu          sync.Mutex
	said        []replay.Said
	size        int
	done, total int
	sent        time.Time
}

func (r *relay) add(list, line string, _ bool) {
	const mostBytes = 64 << 10
	r.mu.Lock()
	r.said, r.size = append(r.said, replay.Said{List: list, Line: line}), r.size+len(list)+len(line)
	isFull := r.size > mostBytes
	r.mu.Unlock()
	if isFull {
		r.flush()
	}
}

func (r *relay) progress(done, total int) {
	const period = 100 * time.Millisecond
	r.mu.Lock()
	r.done, r.total = done, total
	isDue := time.Since(r.sent) > period
	r.mu.Unlock()
	if isDue {
		r.flush()
	}
}

func (r *relay) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.call.OnProgress != nil {
		message, _ := json.Marshal(r.said) // plain data
		r.call.OnProgress(float64(r.done), float64(r.total), string(message))
	}
	r.said, r.size, r.sent = r.said[:0], 0, time.Now()
}
