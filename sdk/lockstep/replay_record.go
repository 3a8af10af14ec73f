package lockstep

import (
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// expectedDepth is how many levels of a value a replay keeps.
const expectedDepth = 4

// recording says what a replay is to hold, besides the timeline.
type recording struct {
	// folder is where the file will be. When that is not known, the game goes by its whole path.
	folder   string
	expect   []string
	pictures bool
}

// replayOf describes the current branch up to the present, and leaves the run as it is. When ctx ends
// first, it returns the error of ctx along with a replay whose pictures stop early.
func (r *run) replayOf(ctx context.Context, call *tool.Call, want recording) (*replay.Replay, error) {
	file := &replay.Replay{Backend: r.engine.Name, Seed: int32(r.launch.Seed), Date: r.launch.Date, Steps: r.stepsOf(r.now.at)}
	options, _ := json.Marshal(r.launch.Options) // they came from JSON
	_ = json.Unmarshal(options, &file.Options)   // an object, or null
	r.nameGame(file, want.folder)
	if err := r.unpaused(ctx, func(end *run) error { return end.noteEnd(file, want.expect) }); err != nil {
		return nil, err
	}
	if !want.pictures {
		return file, nil
	}
	fork, err := r.fork()
	if err != nil {
		return nil, err
	}
	defer fork.close()
	return file, fork.eachFrame(ctx, r.now.at, func() {
		file.Pictures = append(file.Pictures, crcOf(fork.game.Picture()))
		call.Progress(float64(fork.now.frame), float64(r.now.frame), "")
	})
}

// eachFrame replays to a place, and calls see for the frame that it stands at and as each later one
// ends. A frame that fails has no end.
func (r *run) eachFrame(ctx context.Context, at int, see func()) error {
	seen := r.now.frame - 1
	look := func(span) bool {
		if r.now.frame > seen && !r.isInsideFrame() {
			seen = r.now.frame
			see()
		}
		return true
	}
	err := r.replay(ctx, at, look)
	look(span{})
	return err
}

func (r *run) nameGame(file *replay.Replay, folder string) {
	file.Path, file.Hashes = pathFrom(folder, r.launch.Path), r.files.hashes(filepath.Dir(r.launch.Path))
	for name, sample := range r.engine.Samples {
		if sample.FileName == r.launch.Path {
			file.Path, file.Sample = "", name
		}
	}
}

// unpaused lets look see the present. A paused frame counts as played, so a fork then plays it to its end.
func (r *run) unpaused(ctx context.Context, look func(*run) error) error {
	if !r.isPaused() {
		return look(r)
	}
	fork, err := r.fork()
	if err != nil {
		return err
	}
	defer fork.close()
	if err := fork.travel(ctx, r.branch, r.now.at); err != nil {
		return err
	}
	return look(fork)
}

// noteEnd records how the game stands.
func (r *run) noteEnd(file *replay.Replay, expect []string) error {
	status := r.game.Status()
	if file.State = string(status.State); status.Error != nil {
		file.Error, _ = json.Marshal(status.Error) // plain data
	}
	values, err := r.evaluateAll("expect", expect, expectedDepth)
	for _, m := range values {
		file.Expect = append(file.Expect, replay.Expectation{Expression: m.key, Value: m.value.(json.RawMessage)})
	}
	return err
}

// stepsOf returns what was played on the current branch up to a place.
func (r *run) stepsOf(at int) (steps []replay.Step) {
	var spans []span
	for s := range r.branch.between(0, at) {
		if last := len(spans) - 1; last >= 0 && spans[last].continuesWith(s) { // across a fork
			spans[last].Frames += s.Frames
		} else {
			spans = append(spans, s)
		}
	}
	for _, s := range spans {
		steps = r.engine.appendSteps(steps, s)
	}
	return steps
}

// appendSteps adds a span, in parts if it is too long for one step.
func (e *Engine) appendSteps(steps []replay.Step, s span) []replay.Step {
	held := e.stepOf(s.Input)
	step := replay.Step{
		Buttons: held.Buttons, Player2: held.Player2, Mouse: (*replay.Mouse)(held.Mouse), Keys: held.Keys, Edit: s.Edit, Person: s.Person,
	}
	for more := true; more; more = s.Frames > 0 {
		step.Frames = min(s.Frames, replay.MaxStepFrames)
		steps, s.Frames = append(steps, step), s.Frames-step.Frames
	}
	return steps
}

// stepOf is the reverse of inputOf.
func (e *Engine) stepOf(input Input) step {
	var names [2][]string
	for player, held := range input.Buttons {
		for bit, name := range e.Buttons {
			if held&(1<<bit) != 0 {
				names[player] = append(names[player], name)
			}
		}
	}
	return step{Buttons: names[0], Player2: names[1], Mouse: input.Pointer, Keys: input.Keys}
}
