package main

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// played is one frame of a timeline, or an edit.
type played struct {
	buttons []string
	edit    string
}

// traveller makes random calls, and keeps its own account of the timeline that they should leave.
type traveller struct {
	*mcpAgent
	branches [][]played
	branch   int
	at       int // how much of the branch lies behind
	paused   bool
}

func framesIn(line []played) (frames int) {
	for _, p := range line {
		if p.edit == "" {
			frames++
		}
	}
	return frames
}

func (v *traveller) past() []played { return v.branches[v.branch][:v.at] }

func (v *traveller) record(p played) {
	if v.at < len(v.branches[v.branch]) {
		v.branches = append(v.branches, slices.Clone(v.past()))
		v.branch = len(v.branches) - 1
	}
	v.branches[v.branch] = append(v.branches[v.branch], p)
	v.at++
}

// moveTo goes to the end of a frame, and past its edits unless it is paused there.
func (v *traveller) moveTo(frame int) {
	line := v.branches[v.branch]
	for v.at = 0; framesIn(v.past()) < frame; {
		v.at++
	}
	for !v.paused && v.at < len(line) && line[v.at].edit != "" {
		v.at++
	}
}

func (v *traveller) act(name string, args arguments) (frame int) {
	args["screenshot"] = false
	got := v.call(name, args).json
	v.paused = got["state"] == "break"
	return int(got["frame"].(float64))
}

func (v *traveller) step(t *rapid.T) {
	buttons := rapid.SliceOfN(rapid.SampledFrom([]string{"left", "down", "o", "x"}), 0, 2).Draw(t, "buttons")
	frame := v.act("pico8_step", arguments{"buttons": buttons, "frames": rapid.SampledFrom([]int{1, 2, 7, 130}).Draw(t, "frames")})
	for range frame - framesIn(v.past()) {
		v.record(played{buttons: buttons})
	}
}

func (v *traveller) seek(t *rapid.T) {
	v.branch = rapid.IntRange(0, len(v.branches)-1).Draw(t, "branch")
	frame := rapid.IntRange(0, framesIn(v.branches[v.branch])).Draw(t, "frame")
	v.act("pico8_seek", arguments{"frame": frame, "branch": v.branch})
	v.moveTo(frame)
}

func (v *traveller) eval(t *rapid.T) {
	code := rapid.SampledFrom([]string{"total+=rnd(9)", "hero={x=9,y=9}", "add(sparks,spark(5,5))", "mset(3,3,1)"}).Draw(t, "code")
	if v.act("pico8_eval", arguments{"code": code}); !v.paused {
		v.record(played{edit: code})
	}
}

func (v *traveller) move(t *rapid.T) {
	wasPaused, inThePast := v.paused, v.at < len(v.branches[v.branch])
	action := rapid.SampledFrom([]string{"next", "into", "out", "continue"}).Draw(t, "action")
	if action == "continue" && !wasPaused && !inThePast {
		action = "next"
	}
	switch frame := v.act("pico8_debug", arguments{"action": action}); {
	case wasPaused:
	case inThePast:
		v.moveTo(frame)
	default:
		v.record(played{})
	}
}

func (v *traveller) oneOf(name string, choices ...arguments) func(*rapid.T) {
	return func(t *rapid.T) { v.call(name, choices[rapid.IntRange(0, len(choices)-1).Draw(t, "choice")]) }
}

func (v *traveller) outcome() [2]any {
	variables := arguments{"globals": []string{"total", "hero", "word", "sparks", "rnd()", "t()", "stat(1)", "stat(0)"}, "depth": 2}
	return [2]any{v.call("pico8_screen", arguments{}).json["screen"], v.call("pico8_read", variables).json["values"]}
}

func TestLookingAroundNeverChangesATimeline(t *testing.T) {
	a := startAgent(t)
	checkSeeded(t, 20, func(rt *rapid.T) {
		boot := arguments{"cart_path": restlessCart(t), "seed": rapid.IntRange(0, 999).Draw(rt, "seed")}
		v := &traveller{mcpAgent: a, branches: [][]played{nil}}
		v.act("pico8_boot", boot)
		rt.Repeat(map[string]func(*rapid.T){
			"step": v.step, "seek": v.seek, "eval": v.eval, "move": v.move,
			"trace": v.oneOf("pico8_trace", arguments{"watch": []string{"total", "rnd()"}}),
			"why": v.oneOf("pico8_why", arguments{"value": "total"}, arguments{"value": "sparks.1.x"},
				arguments{"pixel": []int{1, 121}}, arguments{"addr": 0x4300}),
			"break": v.oneOf("pico8_debug", arguments{"action": "clear"},
				arguments{"action": "break", "at": "spark", "when": "rnd()<.3"}, arguments{"action": "break", "at": "19"},
				arguments{"action": "break", "on_write": "sparks", "when": "#sparks%9==0"}, arguments{"action": "break", "on_write": "hero.x", "when": "btn(0)"}),
			"profile": v.oneOf("pico8_profile", arguments{}),
		})
		if v.act("pico8_debug", arguments{"action": "clear"}); v.paused {
			v.act("pico8_debug", arguments{"action": "continue"})
		}
		got := v.outcome()
		v.call("pico8_shutdown", arguments{})

		v.act("pico8_boot", boot)
		for _, p := range v.past() {
			if p.edit != "" {
				v.act("pico8_eval", arguments{"code": p.edit})
			} else {
				v.act("pico8_step", arguments{"buttons": append([]string{}, p.buttons...)})
			}
		}
		if want := v.outcome(); !reflect.DeepEqual(got, want) {
			rt.Fatalf("got %v\na straight run gives %v", got, want)
		}
		v.call("pico8_shutdown", arguments{})
	})
}
