package lockstep

import (
	"context"
	"image"
	"slices"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

type whyArgs struct {
	Value       string `json:"value" help:"a dotted path"`
	Addr        *int   `json:"addr"`
	Pixel       []int  `json:"pixel" min:"2" max:"2" help:"[x, y]"`
	Limit       int    `json:"limit" default:"5" min:"1" max:"50"`
	ChangesOnly bool   `json:"changes_only" doc:"Leave out writes of the value that was already there."`
}

func (a whyArgs) target() (Target, error) {
	target := Target{Path: a.Value, Addr: a.Addr, ChangesOnly: a.ChangesOnly}
	if a.Pixel != nil {
		target.Pixel = &image.Point{a.Pixel[0], a.Pixel[1]}
	}
	given := []bool{target.Path != "", target.Addr != nil, target.Pixel != nil}
	if first := slices.Index(given, true); first < 0 || slices.Contains(given[first+1:], true) {
		return target, tool.BadArguments("give exactly one of value, addr and pixel")
	}
	return target, nil
}

func (b *Backend) whyTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		whyArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "why",
		Description: "Which lines last wrote a value or a RAM address, or drew a pixel. Searches the past.",
		Doc: "Returns `{writes: [{frame, file, line, source, stack, old, new}], searched_from}`, newest first. " +
			"`call` is the built-in function that wrote, with its arguments, and `edit` the code of the `TOOL_eval` that did. " +
			"For a `value` that starts at a local of the paused or failed function, `path` is the one that was followed.",
		ReadOnly: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.why(ctx, call, a.SessionID, a.whyArgs)
	}, append(b.engine.omitUnless(Expressions, "", "value"), tool.Range("addr", 0, float64(b.engine.MemorySize-1)))...)
}

func (b *Backend) why(ctx context.Context, call *tool.Call, id string, a whyArgs) (*tool.Result, error) {
	target, err := a.target()
	if err != nil {
		return nil, err
	}
	return b.askPast(ctx, call, id, func(s *session, fork *run, result *object) error {
		if _, err := as[WriteFinder](fork, "find who wrote a value"); err != nil {
			return err
		}
		if game, ok := s.game.(Debugger); ok && target.Path != "" {
			checked, err := game.Check(Breakpoint{OnWrite: target.Path})
			if err != nil {
				return tool.BadArguments("%v", err)
			}
			if target.Path = checked.OnWrite; target.Path != a.Value {
				result.put("path", target.Path)
			}
		}
		search := writeSearch{session: s.run, fork: fork, target: target, limit: a.Limit, writes: []pastWrite{}, from: s.now}
		err := search.run(ctx, call)
		result.put("writes", search.writes)
		result.put("searched_from", search.from.frame)
		return err
	})
}

type pastWrite struct {
	Frame int `json:"frame"`
	Write
	Edit string `json:"edit,omitempty"`

	describe func() Write
}

// writeSearch goes back from the present, a snapshot at a time, until it has enough writes.
type writeSearch struct {
	session, fork *run
	target        Target
	limit         int
	writes        []pastWrite // newest first
	// from is the earliest moment searched so far.
	from moment
}

func (w *writeSearch) run(ctx context.Context, call *tool.Call) error {
	for {
		start, _ := w.fork.shelf.latest(w.fork.branch, w.from.at-1)
		found, err := w.between(ctx, start.at, w.from.at)
		if err != nil {
			return err
		}
		for _, write := range slices.Backward(found) {
			write.Write = write.describe()
			w.writes = append(w.writes, write)
		}
		if w.from = w.fork.branch.momentAt(start.at); start.at == 0 || len(w.writes) == w.limit {
			return nil
		}
		call.Progress(float64(w.session.now.frame-w.from.frame), float64(w.session.now.frame), "")
	}
}

// between returns the last of the writes from one place to another, oldest first. From place 0, that
// includes those of booting.
func (w *writeSearch) between(ctx context.Context, start, end int) (found []pastWrite, err error) {
	r := w.fork
	if err := r.travel(ctx, r.branch, start); err != nil {
		return nil, err
	}
	game, current := r.game.(WriteFinder), pastWrite{}
	stop, err := game.FindWrites(ctx, w.target, func(describe func() Write) {
		current.describe = describe
		if found = append(found, current); len(found) > w.limit-len(w.writes) {
			found = slices.Delete(found, 0, 1)
		}
	})
	if err != nil {
		return nil, tool.BadArguments("%v", err)
	}
	defer stop()
	// What a paused frame has yet to write is not the past.
	stopPausing := func() {}
	defer func() { stopPausing() }()
	pauseIfLast := func(at int) {
		if at == w.session.now.at && w.session.isPaused() {
			stopPausing = r.game.(Debugger).PauseAt(w.session.game.(Debugger).PausedAt())
		}
	}
	if start == 0 {
		pauseIfLast(0)
		game.Restart()
	}
	err = r.examine(ctx, end, func(next span) bool {
		current = pastWrite{Frame: r.now.frame + next.Frames, Edit: next.Edit}
		pauseIfLast(r.now.at + 1)
		return true
	})
	current.Edit = "" // what stopping reports is the game's own doing
	return found, err
}
