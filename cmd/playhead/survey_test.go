package main

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
)

func TestStuckFindsEachSoftLockAndNothingOnceItIsMended(t *testing.T) {
	needTime(t)
	a, p := softlocks(t)
	for game, lock := range map[string]struct {
		// holds is true in every trap.
		holds string
		mend  []string
	}{
		"pit": {"player.y>32", []string{`#####..#########",
 "#####..#########",
 "#####..#########",`, `#####..#########",
 "################",
 "################",`}},
		"trigger": {"player.y>24 and not opened", []string{`"l.....`, `"......`, `"f...g..........."`, `"f...g..........l"`}},
		"key":     {"keys==0 and at(3,5)=='.' and at(5,3)=='d'", []string{`"#...######"`, `"#..k######"`}},
		"block":   {"block.x==2 or block.x==6 or block.y==2 or block.y==5", []string{"0,false,false", "0,false,true"}},
	} {
		ask := withAims(game, arguments{"question": "stuck"})
		a.call("pico8_boot", arguments{"cart_path": game + ".p8", "seed": 1})
		got := a.call("pico8_survey", ask, `"proven":true`)
		for _, trap := range got.json["stuck"].([]any) {
			a.call("pico8_seek", arguments{"frame": 0, "branch": 0})
			a.call("pico8_play", arguments{"steps": trap.(map[string]any)["steps"], "watch": []string{lock.holds}}, `:true}`)
		}
		p.edit(game+".p8", lock.mend...)
		a.call("pico8_boot", arguments{"cart_path": game + ".p8", "seed": 1})
		a.call("pico8_survey", ask, `"stuck":[]`, `"states_unchecked":0`, `"still_growing":false`)
		if text := a.call("pico8_screen", arguments{}, `"frame":0`).text; strings.Contains(text, "branch") || strings.Contains(text, "last_frame") {
			t.Errorf("the survey left %s", text)
		}
	}
}

func TestStuckProvesNothingAboutAGameThatReadsTheTime(t *testing.T) {
	a, p := softlocks(t)
	p.edit("platformer.lua", `if (here=="f")`, `if (here=="f" or time()>30000)`)
	a.call("pico8_boot", arguments{"cart_path": "pit.p8", "seed": 1})
	a.call("pico8_survey", withAims("pit", arguments{"question": "stuck"}), `"proven":false`)
	a.call("pico8_survey", withAims("pit", arguments{"question": "stuck", "seconds": 0.1}), `"incomplete":true`)
	a.fail("pico8_survey", arguments{"question": "stuck"}, "needs a goal")
	a.fail("pico8_survey", arguments{"question": "reach", "buttons": "jump"}, `"jump"`)
}

func TestSlackIsTheWindowOfAPress(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.write("beat.p8", cartHeader+"f,hit,won=0,false,false\nfunction _update()\n f+=1\n if (btnp(4) and f>=17 and f<=25) hit=true\n won=hit and f>=40\nend")
	a.call("pico8_boot", arguments{"cart_path": "beat.p8"})
	a.call("pico8_play", arguments{"steps": []arguments{{"frames": 19}, {"buttons": "o", "frames": 2}}})
	a.fail("pico8_survey", arguments{"question": "slack", "goal": "won"}, "does not come to hold")
	a.call("pico8_step", arguments{"frames": 30})
	a.call("pico8_survey", arguments{"question": "slack", "goal": "won"}, `"presses":[{"button":"o","frame":20,"frames":2,"early":3,"late":5}]`)
	a.call("pico8_step", arguments{}, `"frame":52`)
}

func TestALongTraceOfNumbersIsASeriesAndAPlot(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.write("count.p8", cartHeader+"n=0\nfunction _update() n+=1 end")
	a.call("pico8_boot", arguments{"cart_path": "count.p8"})
	a.call("pico8_step", arguments{"frames": 5000})
	a.call("pico8_trace", arguments{"watch": []string{"n", `n\3`}, "from": 10, "to": 400},
		`"truncated":381`, `"series":{"from":10,"every":1,"values":{"n":[10,11,12,`, `399,400],"n\\3":[3,3,4,4,4,5,`)
	got := a.call("pico8_trace", arguments{"watch": "n==4321 and -9 or n", "plot": true}, `"every":5`, `:[0,5,10,`, `n":-9}`, `n":5000}`)
	if plot, err := png.Decode(bytes.NewReader(got.png)); err != nil || plot.Bounds().Dx() != 640 || len(got.text) > 6000 {
		t.Errorf("%v, beside %d bytes", err, len(got.text))
	}
	a.fail("pico8_trace", arguments{"watch": "n>3", "plot": true}, "plot needs a number")
}
