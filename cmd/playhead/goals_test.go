package main

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"
)

// softlocks returns an agent whose root has the games that one can get stuck in.
func softlocks(t *testing.T) (*mcpAgent, project) {
	t.Helper()
	if raceDetector {
		t.Skip("the searches take minutes under the race detector, which sees those of package lockstep")
	}
	a := startAgent(t)
	if err := os.CopyFS(a.root, os.DirFS("../../testdata/softlocks")); err != nil {
		t.Fatal(err)
	}
	return a, project{t, a.root}
}

var aimsIn = map[string]arguments{
	"pit":     {"goal": "won", "avoid": "dead", "buttons": []string{"left", "right", "o"}},
	"trigger": {"goal": "won", "buttons": []string{"left", "right", "o"}},
	"key":     {"goal": "won", "buttons": []string{"left", "right", "up", "down"}},
	"block":   {"goal": "won", "buttons": []string{"left", "right", "up", "down", "x"}},
}

// withAims adds a game's aims, and all the time that a search needs, to some arguments.
func withAims(game string, own arguments) arguments {
	all := arguments{"seconds": patiently}
	maps.Copy(all, aimsIn[game])
	maps.Copy(all, own)
	return all
}

func TestAGoalTestPassesForAsLongAsTheGameCanBeWon(t *testing.T) {
	needTime(t)
	a, p := softlocks(t)
	for game := range aimsIn {
		a.call("pico8_boot", arguments{"cart_path": game + ".p8", "seed": 1})
		a.call("pico8_explore", withAims(game, arguments{"apply": true}), `"found":true`, `"applied":true`)
		a.call("pico8_save", arguments{"path": game + ".replay.json", "expect": []string{"won"}})
		p.test(game+".replay.json", 0, "ok ")
	}
	const winnable, unwinnable = 0, 1
	rerouted := 0
	for _, change := range []struct {
		game, old, new string
		code           int
	}{
		{"pit", "-3.3,", "-3.6,", winnable},
		{"pit", "-3.3,", "-2.9,", winnable},
		{"pit", ",0.3,", ",0.36,", winnable},
		{"pit", "0.3,1", "0.3,2", winnable},
		{"pit", "..^....f", "....^..f", winnable},
		{"pit", "x=8,", "x=0,", winnable},
		{"pit", "-3.3,", "-0.5,", unwinnable},
		{"pit", "..^....f", "^^^^^^^f", unwinnable},
		{"trigger", "x=40,", "x=60,", winnable},
		{"trigger", "##########..####", "############..##", winnable},
		{"trigger", `"l......`, `"......l`, winnable},
		{"trigger", "##########..####", "################", unwinnable},
		{"key", "#.k.d", "#k..d", winnable},
		{"key", "d..f.#", "d...f#", winnable},
		{"key", "x=2,y=2", "x=4,y=4", winnable},
		{"key", "#.k.d..f.#", "#...d.kf.#", unwinnable},
		{"block", "#...p.####", "#..p..####", winnable},
		{"block", "x=4,y=3", "x=3,y=3", winnable},
		{"block", "x=4,y=3", "x=4,y=5", unwinnable},
		{"block", "#.....g.f#", "#.....g#f#", unwinnable},
	} {
		cart, test := change.game+".p8", change.game+".replay.json"
		before, stored := p.read(cart), p.read(test)
		if p.edit(cart, change.old, change.new); p.read(cart) == before {
			t.Fatalf("%s has no %s", cart, change.old)
		}
		t.Log(change)
		if change.code == unwinnable {
			// No budget can find a way, so a small one saves time.
			a.write("brief.replay.json", regexp.MustCompile(`"budget":\d+`).ReplaceAllString(stored, `"budget":60000`))
			p.test("brief.replay.json", 1, "FAIL", "no other was found in", "the best try ends here", "picture: brief.failed.png")
		} else if strings.Contains(p.test(test, 0), "rerouted") {
			rerouted++
		}
		if p.read(test) != stored {
			t.Errorf("%s has changed", test)
		}
		a.write(cart, before)
	}
	if rerouted < 7 {
		t.Errorf("only %d of the changes broke the stored way", rerouted)
	}
}

const handWritten = `{"generator":"playhead","format":2,"backend":"pico8","path":"trigger.p8","seed":1,"date":"2026-01-31T12:00:00Z","steps":[
{"buttons":["left"],"frames":100,"until":"player.x<=20"},
{"expect":{"player.x":20}},
{"goal":"opened","buttons":["left","right"],"way":[{"buttons":["left"],"frames":15}]},
{"goal":"won","buttons":["left","right","o"]}]}`

func TestGoalsChainAndUpdateWritesTheirWaysAlikeOnAnyNumberOfCores(t *testing.T) {
	a, p := softlocks(t)
	var first string
	for _, cores := range []string{"1", "3"} {
		t.Setenv("GOMAXPROCS", cores)
		a.write("a.replay.json", handWritten)
		p.test("a.replay.json", 0, "rerouted a.replay.json", ":4: opened: the stored way ends at frame 35 without it; after a small change", ":5: won: ", "1 rerouted")
		p.test("--update a.replay.json", 0, "updated")
		if first == "" {
			first = p.read("a.replay.json")
		} else if now := p.read("a.replay.json"); now != first {
			t.Errorf("one core wrote\n%s\nand three\n%s", first, now)
		}
	}
	p.test("a.replay.json", 0, "ok ")

	a.call("pico8_boot", arguments{"cart_path": "a.replay.json"}, `"differences":[]`)
	a.call("pico8_save", arguments{"path": "b.replay.json"})
	stepsOf := regexp.MustCompile(`(?s)"steps".*"state"`).FindString
	if saved := stepsOf(p.read("b.replay.json")); saved != stepsOf(first) || !strings.Contains(saved, `"frames":100,"until":"player.x<=20","took":20}`) {
		t.Errorf("opened and saved, the steps\n%s\nbecome\n%s", stepsOf(first), saved)
	}

	p.edit("trigger.p8", "0.3,1", "0.3,3")
	p.test("--update a.replay.json", 1, "player.x: want 20, got 19")
	p.test("--update --accept a.replay.json", 0, "accepted player.x: was 20, now 19")
	p.edit("a.replay.json", "player.x<=20", "player.x<-5")
	p.test("--update --accept a.replay.json", 1, "player.x<-5: want true, got false", "did not come to hold in 100 frames")
	a.call("pico8_boot", arguments{"cart_path": "a.replay.json"}, `"frame":100`, `"what":"player.x<-5"`)
	p.derive("a.replay.json", "b.replay.json", `"goal":"opened"`, `"goal":"openned"`, `"player.x": 20`, `"player.x": 19`)
	p.test("a.replay.json", 1, "openned: want true, got false", "opened")
}

func TestAStepsUntilIsSavedAndOutlivesItsServer(t *testing.T) {
	shell := newTerminal(t)
	a, p := shell.agent(), project{t, shell.root}
	if err := os.CopyFS(p.dir, os.DirFS("../../testdata/softlocks")); err != nil {
		t.Fatal(err)
	}
	a.call("pico8_boot", arguments{"cart_path": "trigger.p8", "seed": 1})
	id := a.call("pico8_step", arguments{"buttons": "left", "frames": 300, "until": "opened"}, `"reached":true`).json["session_id"]
	a.call("pico8_step", arguments{"frames": 5, "until": "won"}, `"reached":false`)
	if err := a.Close(); err != nil {
		t.Fatal(err)
	}
	a = shell.agent()
	a.call("pico8_save", arguments{"session_id": id, "path": "a.replay.json", "pictures": false})
	answer{text: p.read("a.replay.json")}.check(t, false, []string{`"format": 2`, `{"buttons":["left"],"frames":300,"until":"opened","took":36},`, `{"frames":5}`})
	p.edit("trigger.p8", "x=40,", "x=70,")
	p.test("a.replay.json", 0, "ok ", "71 frames")

	a.call("pico8_reload", arguments{"session_id": id}, `"diverged_at":0`)
	a.call("pico8_save", arguments{"session_id": id, "path": "b.replay.json"})
	p.test("b.replay.json", 0, "ok ", "41 frames")
}

func TestASearchFindsThePlayerAndSaysWhyItFoundNothingElse(t *testing.T) {
	a, p := softlocks(t)
	p.edit("pit.p8", "-3.3,", "-0.5,")
	a.call("pico8_boot", arguments{"cart_path": "pit.p8", "seed": 1})
	a.call("pico8_survey", arguments{"question": "reach", "seconds": patiently},
		`"cells_chosen":[{"x":"player.x","y":"player.y","size":8}]`, `"still_growing":false`, `"drawn_over":"screen"`)
	got := a.call("pico8_explore", arguments{"goal": "won", "cells": []string{`player.x\64`}, "apply": true, "seconds": 2},
		`"found":false`, `"ran_out_of":"states"`, `"cells":1`, `"applied":false`)
	if len(got.text) > 1500 {
		t.Errorf("it takes %d bytes to say so", len(got.text))
	}
	a.call("pico8_screen", arguments{}, `"frame":0`)
}

func TestAGoalThatWasABugIsNotAskedForOnceItIsFixed(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	p := project{t, a.root}
	const buggy = cartHeader + "keys=0\nfunction _update()\n if (btnp(4) and keys>=0) keys-=1\nend"
	a.write("a.p8", buggy)
	a.call("pico8_boot", arguments{"cart_path": "a.p8", "seed": 1})
	a.call("pico8_read", arguments{"globals": []string{"kesy", "keys"}}, `"kesy":null,"keys":0`, `"unknown":{"kesy":`, "the nearest is keys")
	a.call("pico8_explore", arguments{"goal": "keys<0", "apply": true, "seconds": patiently}, `"applied":true`)
	a.call("pico8_step", arguments{})
	p.edit("a.p8", "keys>=0", "keys>0")
	a.call("pico8_reload", arguments{})
	a.call("pico8_save", arguments{"path": "a.replay.json", "expect": "keys<0", "pictures": false}, `"goals_no_longer_reached":["keys<0"]`, `"checks_pictures":false`)
	p.test("a.replay.json", 0, "ok ")
	a.write("a.p8", buggy)
	p.test("a.replay.json", 1, "want false, got true")
}
