package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// A search goes the same way on any machine, so these tests bound its frames and give it all the time it needs.
const patiently = 600

func TestAHuntFindsEachKindOfCrash(t *testing.T) {
	if raceDetector {
		t.Skip("the searches take minutes under the race detector, which sees those of package lockstep")
	}
	a := startAgent(t)
	const mostFrames = 3_000_000 // about ten seconds of two cores
	for name, source := range map[string]string{
		"sequence": "hats[hat].ink", "place": "kinds[mget", "timing": "sgn(wave.x)", "count": "prices[coins]", "menu": "width",
	} {
		cart, _ := filepath.Abs("../../testdata/crashes/" + name + ".p8")
		a.call("pico8_boot", arguments{"cart_path": cart, "seed": 1})
		found := a.call("pico8_explore", arguments{"seconds": patiently}, `"found":true`, source)
		if tried := found.json["frames_tried"].(float64); tried > mostFrames || found.json["more_steps"] != nil {
			t.Errorf("%s: %s", name, found.text)
		}
		if name != "menu" { // its endless frame takes seconds
			a.fail("pico8_play", arguments{"steps": found.json["steps"]}, source, fmt.Sprint(`"frame":`, found.json["frame"]))
		}
	}
}

func TestASearchPlaysTheDemoToAGoal(t *testing.T) {
	a := startAgent(t)
	before := a.call("pico8_boot", arguments{"cart_path": "demo", "seed": 1}).json["screen"].(string)
	found := a.call("pico8_explore", arguments{
		"goal": "coins>=3", "avoid": "deaths>0", "cells": []string{`player.x\8`, `player.y\8`, "coins"}, "seconds": patiently,
	}, `"found":true`, `"coins":3`)
	a.call("pico8_screen", arguments{}, `"frame":0`, before)
	played := a.call("pico8_play", arguments{"steps": found.json["steps"], "watch": []string{"coins", "deaths"}}, `"coins":3,"deaths":0`)
	if played.json["frame"] != found.json["frame"] {
		t.Errorf("%s gives %s", found.text, played.text)
	}
	a.fail("pico8_explore", arguments{"goal": "coins>=", "seconds": patiently}, `goal "coins>=" fails: syntax error`)
}

func TestASlowFrameIsNoEndlessLoop(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.write("slow.p8", cartHeader+`level=0
function _update()
 if level==0 and btnp(5) then
  for i=1,300 do for j=1,30000 do end end
  level=1
 elseif level==1 and btnp(4) then
  boom()
 end
end`)
	a.call("pico8_boot", arguments{"cart_path": "slow.p8"})
	// How far the way shrinks depends on the machine, as each try has the slow frame.
	a.call("pico8_explore", arguments{"goal": "level==1", "seconds": patiently}, `"found":true`, `"values":{"level==1":true}`)
	a.call("pico8_explore", arguments{"seconds": patiently}, `"found":true`, "'boom'")
}

func TestAnAnswerTooLongForAResultBecomesAReplay(t *testing.T) {
	if raceDetector {
		t.Skip("shrinking takes minutes under the race detector")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	a := startAgent(t)
	a.write("taps.p8", cartHeader+"taps=0\nfunction _update()\n if (btn(5) and not held) taps+=1\n held=btn(5)\nend")
	a.call("pico8_boot", arguments{"cart_path": "taps.p8"})
	a.call("pico8_step", arguments{"buttons": "x"})
	found := a.call("pico8_explore", arguments{"goal": "taps==220", "seconds": patiently}, `"found":true`, `"steps_left_out":`)
	a.call("pico8_boot", arguments{"cart_path": found.json["replay"]}, fmt.Sprint(`"frame":`, found.json["frame"]))
	if text := a.call("pico8_read", arguments{"globals": "taps"}).text; !strings.Contains(text, `"taps":220`) {
		t.Error(text)
	}
}
