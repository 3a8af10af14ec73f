package run

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/toy"
)

// counted is a runner of 100 bytes.
type counted struct {
	game.Runner
	alive *atomic.Int32
}

func (c counted) Abilities() game.Abilities {
	can := c.Runner.Abilities()
	can.Footprint = 100
	return can
}

func (c counted) Close() { c.alive.Add(-1) }

// player is a run as a session uses it.
type player struct {
	sync.Mutex
	*Run
	alive atomic.Int32
}

func newPlayer(pool *Pool) *player {
	p, plain, engine := &player{}, toy.Engine(), toy.Engine()
	engine.Footprint, engine.Start = 50, func(ctx context.Context, boot game.Boot) (game.Runner, game.Ran, error) {
		runner, ran, err := plain.StartRunner(ctx, boot)
		p.alive.Add(1)
		return counted{runner, &p.alive}, ran, err
	}
	p.Run = pool.New(&engine, game.Launch{Path: "sample.rom", Options: &toy.Options{}}, engine.NewFiles("sample.rom"), timeline.New())
	p.OnUnwanted = func() {
		p.Lock()
		defer p.Unlock()
		if p.IsUnwanted() {
			p.Rest()
		}
	}
	return p
}

// play is a call of 2,000 frames, and a second's pause.
func (p *player) play(t *testing.T) {
	p.Lock()
	p.Enter()
	from := p.Now.Frame
	c, err := p.Live(t.Context())
	if err == nil {
		_, err = p.Play(t.Context(), game.Batch{Spans: []game.Span{{Frames: 2000}}}, false)
	}
	if err != nil || c.Now.Frame != from+2000 || p.TakeDrift() != nil {
		t.Fatalf("from frame %d: %+v, %v", from, c, err)
	}
	p.Leave()
	p.Unlock()
	time.Sleep(time.Second)
}

func TestRunnersKeepToTheBudgetAndGoWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool()
		pool.SetMemory(550)
		a, b, c := newPlayer(pool), newPlayer(pool), newPlayer(pool)
		after := func(what string, pause time.Duration, want ...int32) {
			t.Helper()
			time.Sleep(pause)
			if got := []int32{a.alive.Load(), b.alive.Load(), c.alive.Load()}; !slices.Equal(got, want) {
				t.Fatalf("after %s the runners are %v, not %v", what, got, want)
			}
		}
		a.play(t)
		after("one session", 0, 4, 0, 0)
		b.play(t)
		c.play(t)
		after("three", 0, 1, 1, 3)
		pool.SetMemory(250)
		after("the budget shrank", time.Second, 1, 1, 1)
		after("the oldest had its time", keptTime+trimPeriod, 0, 1, 1)
		pool.SetMemory(1000)
		a.play(t)
		after("it came back", 0, 4, 1, 1)
		after("a pause", spareTime+trimPeriod, 1, 1, 1)
		after("a long one", restTime, 0, 0, 0)
		b.play(t)
		b.Lock()
		b.Close()
		b.Unlock()
		after("the last was closed", trimPeriod, 0, 0, 0)
	})
}
