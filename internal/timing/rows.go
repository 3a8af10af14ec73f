package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// row is one thing to time. It finds the session at the end of the trial's frames, and leaves it there.
type row struct {
	name, verb    string
	before, after func(*trial)
	timed         func(*trial) object
}

// ask is the row of one call that leaves the session as it was.
func ask(name, verb string, args func(*trial) object) row {
	return row{name: name, verb: verb, timed: func(t *trial) object { return t.on(verb, args(t)) }}
}

// replaying is the row of a call that plays the frames from the boot.
func replaying(name, verb string, play func(*trial)) row {
	return row{name: name, verb: verb, before: (*trial).rewind, timed: func(t *trial) object { play(t); return nil }}
}

// saving is the row of a new file.
func saving(name, file string, args object) row {
	return row{
		name: name, verb: "save",
		before: func(t *trial) { _ = os.Remove(t.file(file)) },
		timed:  func(t *trial) object { args["path"] = t.file(file); return t.on("save", args) },
	}
}

// opening is the row of a call that opens another session.
func opening(name string, before func(*trial), args func(*trial) object) row {
	return row{
		name: name, verb: "boot", before: before, after: (*trial).closeOther,
		timed: func(t *trial) object { t.other = t.call("boot", args(t))["session_id"]; return nil },
	}
}

func none(*trial) object { return object{} }

func (t *trial) file(name string) string { return filepath.Join(t.program.scratch, name) }

func (t *trial) closeOther() { t.call("shutdown", object{"session_id": t.other}) }

func (t *trial) toTheEnd() { t.quietly("seek", object{"frame": t.frames}) }

func (t *trial) again() { t.rewind(); t.play(object{}) }

// never is a condition that reads the value, and is false in every language.
func (t *trial) never() string { return t.value + " == -31416" }

const valuesReplay = "values.replay.json"

func (t *trial) saveValues() {
	_ = os.Remove(t.file(valuesReplay))
	t.on("save", object{"path": t.file(valuesReplay), "pictures": false, "expect": t.value})
}

// rows start with plain stepping.
var rows = []row{
	replaying("`play`", "play", func(t *trial) { t.play(object{}) }),
	replaying("`play` with `until`", "play", func(t *trial) { t.play(object{"until": t.never()}) }),
	replaying("`play` with a `strip` of 6", "play", func(t *trial) { t.play(object{"strip": 6}) }),
	{
		name: "`step` with a `pilot`", verb: "step", before: (*trial).rewind, after: (*trial).again,
		timed: func(t *trial) object {
			t.ranAll(t.quietly("step", object{"pilot": `"right"`, "frames": t.frames}))
			return nil
		},
	},
	{
		name: "`debug`: `play` under `on_write`", verb: "debug",
		before: func(t *trial) {
			t.rewind()
			t.on("debug", object{"action": "break", "on_write": t.value, "when": t.never()})
		},
		timed: func(t *trial) object { t.play(object{}); return nil },
		after: func(t *trial) { t.on("debug", object{"action": "clear"}); t.again() },
	},
	{
		name: "`seek` halfway back", verb: "seek", before: (*trial).again, after: (*trial).toTheEnd,
		timed: func(t *trial) object { return t.quietly("seek", object{"frame": t.frames / 2}) },
	},
	ask("`trace`", "trace", func(t *trial) object { return object{"watch": t.value} }),
	ask("`why` of a value", "why", func(t *trial) object { return object{"value": t.value, "limit": 50} }),
	ask("`why` of a pixel", "why", func(t *trial) object { return object{"pixel": []int{64, 64}, "limit": 1} }),
	ask("`profile`", "profile", none),
	ask("`reload`", "reload", func(*trial) object { return object{"screenshot": false} }),
	saving("`save` of a replay with pictures", "pictures.replay.json", object{}),
	saving("`save` of a GIF", "play.gif", object{"from": 0}),
	opening("`boot` of a replay", (*trial).saveValues, func(t *trial) object { return object{"path": t.file(valuesReplay), "screenshot": false} }),
	{
		name: "`playhead test`", verb: "save", before: (*trial).saveValues,
		timed: func(t *trial) object {
			if said, err := t.program.command(t.ctx, "test", t.file(valuesReplay)).CombinedOutput(); err != nil && t.err == nil {
				t.err = fmt.Errorf("%w: %s", err, said)
			}
			return nil
		},
	},
	ask("`explore`, for as many frames", "explore", func(t *trial) object {
		return object{"goal": t.never(), "seconds": t.search.Seconds(), "screenshot": false}
	}),
	ask("`survey` of reach, as a whole", "survey", func(t *trial) object {
		return object{"question": "reach", "cells": t.value, "seconds": t.search.Seconds(), "screenshot": false}
	}),
	ask("`eval` with `keep: false`", "eval", func(t *trial) object { return object{"code": t.value, "keep": false, "screenshot": false} }),

	// The rest have no more to do after more frames.
	ask("`screen`", "screen", none),
	ask("`read`", "read", func(t *trial) object { return object{"globals": t.value} }),
	ask("`read` of all", "read", none),
	ask("`peek`", "peek", func(*trial) object { return object{"addr": 0} }),
	ask("`source`", "source", func(*trial) object { return object{"find": "if"} }),
	ask("`call`", "call", func(t *trial) object { return object{"tool": t.about["tools"].([]any)[0]} }),
	{name: "`sessions`", verb: "sessions", timed: func(t *trial) object { return t.call("sessions", object{}) }},
	saving("`save` of a replay", valuesReplay, object{"pictures": false}),
	opening("`boot`", nil, func(t *trial) object { return t.launch(object{"seed": 1}) }),
	{name: "`boot_check` of 2 s", verb: "boot_check", timed: func(t *trial) object { return t.call("boot_check", t.launch(object{"seconds": 2})) }},
	{
		name: "`shutdown`", verb: "shutdown",
		before: func(t *trial) { t.other = t.call("boot", t.launch(object{"screenshot": false}))["session_id"] },
		timed:  func(t *trial) object { t.closeOther(); return nil },
	},
	// These leave the session elsewhere, so they come last.
	ask("`step` of one frame, with its picture", "step", none),
	ask("`eval`", "eval", func(t *trial) object { return object{"code": t.value, "screenshot": false} }),
	ask("`reset`", "reset", func(*trial) object { return object{"screenshot": false} }),
}
