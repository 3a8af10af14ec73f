package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A row is timed again while it has taken less than enoughTime, up to mostRounds times. Its median counts.
const enoughTime, mostRounds = 200 * time.Millisecond, 5

// trial is one game, called in one way. After an error it does nothing.
type trial struct {
	ctx     context.Context
	client  *client
	program program
	search  time.Duration
	err     error

	// These are known once the game has booted.
	boot    object
	backend string
	about   object
	// value is the path of one that changes as the game is played.
	value string

	// frames is the size that is being timed.
	frames int
	// session is the one that has played them, and other is one that a row has opened.
	session, other any
}

// timing is one cell of the tables.
type timing struct {
	way, game, backend, row string
	size, frames            int
	took                    time.Duration
	ratio                   float64
}

// call goes on with work that was cut short. A failure of the game is an error too, as no later time would mean much.
func (t *trial) call(verb string, args object) (result object) {
	for t.err == nil {
		text, err := t.client.call(t.ctx, "game_"+verb, args)
		if result = nil; err == nil && json.Unmarshal([]byte(text), &result) != nil || result["error"] != nil && result["found"] == nil {
			err = fmt.Errorf("game_%s %v: %.400s", verb, args, text)
		}
		switch t.err = err; {
		case result["state"] == "loading" && verb == "boot":
			verb, args = "screen", object{"session_id": result["session_id"]}
		case result["incomplete"] != true:
			return result
		case !slices.Contains([]string{"screen", "seek", "why", "reload", "save"}, verb):
			t.err = fmt.Errorf("game_%s outlasted its call; give fewer --frames", verb)
		}
	}
	return nil
}

// on calls a verb on the trial's session.
func (t *trial) on(verb string, args object) object {
	args["session_id"] = t.session
	return t.call(verb, args)
}

// quietly is on for a verb that would take a picture.
func (t *trial) quietly(verb string, args object) object {
	args["screenshot"] = false
	return t.on(verb, args)
}

// open boots a game twice: only the first tells its backend, and so its options.
func (t *trial) open(path string, options map[string]json.RawMessage) {
	t.boot = object{"path": path}
	if backend, isDemo := strings.CutPrefix(path, "demo:"); isDemo {
		t.boot = object{"path": "demo", "backend": backend}
	}
	t.session = t.call("boot", t.launch(object{}))["session_id"]
	if t.on("screen", object{}); t.err != nil {
		return
	}
	for _, listed := range t.call("sessions", object{})["sessions"].([]any) {
		t.backend = listed.(object)["backend"].(string)
	}
	if t.on("shutdown", object{}); options[t.backend] != nil {
		t.boot["options"] = options[t.backend]
	}
	t.about = t.call("boot", t.launch(object{"seed": 1}))
	t.session = t.about["session_id"]
}

// launch returns some arguments together with those that name the game.
func (t *trial) launch(args object) object {
	maps.Copy(args, t.boot)
	return args
}

func (t *trial) has(list, name string) bool {
	names, _ := t.about[list].([]any)
	return slices.Contains(names, any(name))
}

// steps press what starts most games, and then go right and left.
func (t *trial) steps() (steps []object) {
	starts := []string{"enter", "space"}
	if t.has("buttons", "o") {
		starts = []string{"x", "o"}
	}
	part := t.frames / 10
	for _, buttons := range [][]string{{}, starts[:1], {}, starts[1:], {"right"}, {"right", starts[1]}, {"right"}, {"left"}, {"left"}} {
		steps = append(steps, object{"buttons": buttons, "frames": part})
	}
	return append(steps, object{"buttons": []string{"right"}, "frames": t.frames - part*len(steps)})
}

func (t *trial) play(args object) {
	args["steps"] = t.steps()
	t.ranAll(t.quietly("play", args))
}

func (t *trial) ranAll(result object) {
	if t.err == nil && result["frame"] != float64(t.frames) {
		t.err = fmt.Errorf("the game stopped short of frame %d: %v", t.frames, result)
	}
}

func (t *trial) rewind() { t.quietly("reset", object{}) }

// chooseValue takes the first number, by its path, that is there from the boot and has changed after some frames.
func (t *trial) chooseValue(frames int) {
	list := func() map[string]any {
		numbers := map[string]any{}
		gatherNumbers("", t.on("read", object{"depth": 2})["values"], numbers)
		return numbers
	}
	t.frames = frames
	before := list()
	t.play(object{})
	after := list()
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if later, ok := after[path]; ok && (t.value == "" || after[t.value] == before[t.value] && later != before[path]) {
			t.value = path
		}
	}
	if t.value == "" && t.err == nil {
		t.err = errors.New("the game shows no number to ask about")
	}
}

var (
	plainName = regexp.MustCompile(`^\$?[A-Za-z_][\w/]*$`)
	// vector is how Godot shows one.
	vector = regexp.MustCompile(`^\((-?[\d.]+), `)
)

func gatherNumbers(path string, value any, into map[string]any) {
	switch value := value.(type) {
	case float64:
		into[path] = value
	case string:
		if found := vector.FindStringSubmatch(value); found != nil {
			into[path+".x"] = found[1]
		}
	case object:
		for name, inner := range value {
			if plainName.MatchString(name) {
				gatherNumbers(strings.TrimPrefix(path+"."+name, "."), inner, into)
			}
		}
	}
}

// timeRows returns the times of one size. The first is plain stepping.
func (t *trial) timeRows(frames int, only *regexp.Regexp, log io.Writer) (all []timing) {
	t.frames = frames
	for i, r := range rows {
		if i > 0 && !only.MatchString(r.name) || !t.has("can", r.verb) {
			continue
		}
		took := t.timeRow(r, i == 0)
		if t.err != nil {
			t.err = fmt.Errorf("%s: %w", r.name, t.err)
			return nil
		}
		all = append(all, timing{row: r.name, frames: frames, took: took, ratio: 1})
		ratio := float64(took) / float64(all[0].took)
		all[len(all)-1].ratio = ratio
		fmt.Fprintf(log, "%7d frames %10.1f ms %8.2f  %s\n", frames, took.Seconds()*1000, ratio, r.name)
	}
	return all
}

// timeRow times the base at least three times, as every ratio rests on it.
func (t *trial) timeRow(r row, isBase bool) time.Duration {
	var times []time.Duration
	for began := time.Now(); len(times) == 0 || isBase && len(times) < 3 || time.Since(began) < enoughTime && len(times) < mostRounds; {
		if r.before != nil {
			r.before(t)
		}
		start := time.Now()
		result := r.timed(t)
		took := time.Since(start)
		if tried, _ := result["frames_tried"].(float64); r.verb == "explore" {
			took = time.Duration(float64(took) * float64(t.frames) / max(tried, 1))
		}
		if times = append(times, took); r.after != nil {
			r.after(t)
		}
	}
	slices.Sort(times)
	return times[(len(times)-1)/2]
}
