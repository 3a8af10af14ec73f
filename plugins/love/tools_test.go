package love

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/game"
)

func TestInputBecomesEventsAndState(t *testing.T) {
	p, _ := play(t, `for name in ("keypressed keyreleased textinput mousemoved mousepressed mousereleased wheelmoved touchpressed touchreleased joystickadded gamepadpressed gamepadaxis"):gmatch("%S+") do
  love[name] = function(...)
    local words = { name }
    for _, value in ipairs { ... } do words[#words + 1] = type(value) ~= "userdata" and tostring(value) or nil end
    print(table.concat(words, " "))
  end
end`)
	for _, step := range []struct {
		input       args
		holds, want string
	}{
		{args{"keys": []string{"shift", "KeyA"}}, `love.keyboard.isDown("z", "a")`, "keypressed lshift lshift false|keypressed a a false|textinput A"},
		{args{"buttons": "enter"}, `love.keyboard.isScancodeDown{"return"}`, "keyreleased lshift lshift|keyreleased a a|keypressed return return false"},
		{args{"text": "é"}, `not love.keyboard.isDown("return")`, "keyreleased return return|textinput é"},
		{args{"mouse": args{"x": 5, "y": 7, "buttons": 2, "wheel": -1}}, `love.mouse.isDown(2) and love.mouse.getY() == 7`, "mousemoved 5 7 5 7 false|mousepressed 5 7 2 false 1|wheelmoved 0 -1"},
		{args{}, `love.mouse.getX() == 5 and love.joystick.getJoystickCount() == 0`, "mousereleased 5 7 2 false 1"},
		{args{"touches": []args{{"x": 5, "y": 7}}}, `love.touch.getPosition(love.touch.getTouches()[1]) == 5`, "mousepressed 5 7 1 true 2|touchpressed 5 7 0 0 1"},
		{args{"buttons": []string{"pad_a", "pad_left"}, "axes": []float64{0, -1}}, `love.joystick.getJoysticks()[1]:isGamepadDown("a")`,
			"mousereleased 5 7 1 true 2|touchreleased 5 7 0 0 0|joystickadded|gamepadpressed a|gamepadpressed dpleft|gamepadaxis lefty -1"},
	} {
		if got := strings.Join(p.status("step", step.input).Log, "|"); got != step.want {
			t.Errorf("%v gave %s", step.input, got)
		}
		p.call("read", args{"globals": step.holds}, ":true}")
	}
	p.call("step", args{"keys": []string{"!", "é"}}, "textinput !", "no key of a US keyboard types é")
	p.fail("step", args{"keys": "joy"}, `there is no key "joy"`)
}

func TestAGameMayHaveItsOwnLoop(t *testing.T) {
	for name, loop := range map[string]string{
		"endless": `function love.run() while true do love.event.pump() n = n + 1 love.graphics.present() end end`,
		"capped": `function love.run() return function()
			local due = love.timer.getTime() + 1 / 100
			n = n + 1
			repeat until love.timer.getTime() >= due
			love.graphics.present()
		end end`,
		"without a window": `love.window.close() function love.update() n = n + 1 end`,
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := play(t, "n = 0 "+loop)
			p.call("step", args{"frames": 30, "watch": []string{"n", "love.timer.getTime()"}}, `"n":30,"love.timer.getTime()":0.5`)
		})
	}
}

func TestErrorsComeWithTheirPlace(t *testing.T) {
	for name, c := range map[string]struct{ part, want string }{
		"run":             {"function love.update() local hp = 3\n  return hp + nothing end", `"message":"attempt to perform arithmetic on global 'nothing' (a nil value)","file":"lib/part.lua","line":2,"source":"return hp + nothing end","stack":["update (lib/part.lua:2)"]`},
		"draw":            {"function love.draw()\n  love.graphics.draw(nothing) end", `"message":"bad argument #1 to 'draw' (Drawable expected, got nil)","file":"lib/part.lua","line":2`},
		"key":             {"function love.update()\n  love.keyboard.isDown('joy') end", `"message":"Invalid key constant: joy","file":"lib/part.lua","line":2`},
		"syntax":          {"\nx = = 1", `"message":"unexpected symbol near '='","file":"lib/part.lua","line":2`},
		"overflow":        {"local function f()\n  return 1 + f() end love.update = f", `stack overflow","file":"lib/part.lua"`},
		"overflow in two": {"local g local function f(n)\n  return 1 + g(n) end function g(n) return f(n + 1) + 1 end love.update = f", `stack overflow","file":"lib/part.lua"`},
		"thread":          {`love.thread.newThread("error('torn')\n"):start()`, "torn"},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := play(t, `require "lib.part"`, "lib/part.lua", c.part)
			p.attempt("step", args{"frames": 5})
			if got := p.attempt("screen", nil).Text; !strings.Contains(got, c.want) {
				t.Errorf("got %s", got)
			}
			if name == "run" {
				p.call("read", args{"globals": "hp"}, `"hp":3`)
			}
		})
	}
}

func TestAGameMayEnd(t *testing.T) {
	p, _ := play(t, `function love.keypressed(key) if key == "q" then love.event.quit() else os.exit() end end`)
	p.call("step", args{"keys": "q", "frames": 9}, `"frame":1,`, `"state":"ended"`)
	p.call("seek", args{"frame": 0})
	p.call("step", args{"keys": "x", "frames": 9}, `"frame":1,`, `"state":"ended"`)
}

const walker = `local enemy, speed = require "enemy", 2
local hero = { x = 0, bag = {} }
local canvas = love.graphics.newCanvas(40, 30)
local function walk(who)
  who.x = who.x + (love.keyboard.isDown("right") and speed or 0)
end
function love.update()
  walk(hero)
  if hero.x == 6 then table.insert(hero.bag, "key") end
  enemy.move()
end
function love.draw()
  love.graphics.setCanvas(canvas)
  love.graphics.clear()
  love.graphics.rectangle("fill", hero.x, 0, 2, 2)
  love.graphics.setCanvas()
  love.graphics.draw(canvas, 0, 0, 0, 10)
end
function love.quit()
  print("bye")
end`

const enemy = "local speed, steps = 5, 0\nreturn { move = function() steps = steps + speed end }"

func TestExpressionsSeeTopLevelLocals(t *testing.T) {
	p, _ := play(t, walker, "enemy.lua", enemy)
	p.call("step", args{"frames": 99, "pilot": `hero.x < 4 and "right"`, "until": "steps >= 15"}, `"frame":3,`)
	p.call("read", nil, `"hero":{"bag":"[table of 0]","x":4}`, `"locals[\"enemy.lua\"].speed":5`, `"speed":2`, `"steps":15`)
	p.call("eval", args{"code": `speed = 10 locals["enemy.lua"].speed = 0 return speed, nil, {1}`}, `"values":[10,null,[1]]`)
	p.call("step", args{"keys": "right", "watch": []string{"hero.x", "steps"}}, `"hero.x":14,"steps":15`)
	p.fail("step", args{"until": "hero.bga"}, "did you mean bag?")
	p.fail("step", args{"pilot": `"sideways"`}, `no button "sideways"`)
	p.call("read", args{"globals": []string{"enemy.move()", "steps", "table.insert(hero.bag, 1)", "walk(hero)"}})
	p.call("read", args{"globals": []string{"#hero.bag", "hero.x"}}, `{"#hero.bag":0,"hero.x":14}`)
	p.fail("eval", args{"code": "speed = 1 error('no')"})
	p.call("read", args{"globals": "speed"}, `"speed":10`)
}

func TestLookingInEveryFrameLeavesTheGameAlone(t *testing.T) {
	p, _ := play(t, `calls, frame = 0, 0
function count() calls = calls + 1 return frame end
function love.update() frame = frame + 1 end`)
	p.call("step", args{"frames": 50, "until": "count() == 5"}, `"frame":5`)
	p.call("step", args{"frames": 5, "pilot": `count() > 0 and {"right"}`, "watch": []string{"calls"}}, `"calls":0`)
	p.call("trace", args{"watch": []string{"count() + calls"}, "from": 10}, `"count() + calls":11`)
}

func TestQuestionsAboutThePast(t *testing.T) {
	p, folder := play(t, walker, "enemy.lua", enemy)
	p.call("play", args{"steps": []args{{"keys": "right", "frames": 4}, {"frames": 2}}})
	p.call("why", args{"value": "hero.x", "limit": 1}, `"frame":6,"file":"main.lua","line":5,`, `["walk (main.lua:5)","update (main.lua:8)"],"old":8,"new":8`)
	p.call("why", args{"value": "hero.x", "limit": 1, "changes_only": true}, `"frame":4,`, `"old":6,"new":8`)
	p.call("why", args{"value": "hero.bag[1]"}, `[{"frame":3,"file":"main.lua","line":9,`)
	p.call("why", args{"value": "steps", "limit": 1}, `"file":"enemy.lua","line":2,`)
	p.call("why", args{"pixel": []int{85, 5}, "limit": 2}, `"line":17,`, `"line":15,`, `"call":"love.graphics.rectangle(\"fill\",8,0,2,2)"`)
	p.call("profile", nil, `"name":"walk","file":"main.lua","line":4,"calls":6,`, `"never_run":{"main.lua":"20"}`)

	p.call("debug", args{"action": "break", "at": "walk", "when": "who.x == 10"}, `"at":"main.lua:5"`)
	p.call("step", args{"keys": "right", "frames": 9}, `"frame":8,`, `"state":"break"`, `"locals":{"who":{"bag":"[table of 1]","x":10}}`)
	p.call("why", args{"value": "who.x", "limit": 1}, `"path":"hero.x"`, `"frame":7,`)
	p.call("debug", args{"action": "out"}, `"line":9,`)
	p.call("debug", args{"action": "next"}, `"line":10,`)
	p.call("debug", args{"action": "into"}, `"file":"enemy.lua"`)
	p.call("debug", args{"action": "clear"})
	p.call("debug", args{"action": "break", "on_write": "steps"})
	p.call("debug", args{"action": "continue"}, `"reason":"write to steps"`)
	p.call("debug", args{"action": "clear"})
	p.call("debug", args{"action": "continue"}, `"state":"ready"`)

	if err := os.WriteFile(filepath.Join(folder, "main.lua"), []byte(strings.Replace(walker, "hero.x == 6", "hero.x == 4", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	p.call("reload", nil, `"diverged_at":2`)
}

func TestFalseIsAValue(t *testing.T) {
	p, _ := play(t, `hero = { alive = true }
function love.update()
  hero.alive = false
end`)
	p.call("step", nil)
	p.call("why", args{"value": "hero.alive", "limit": 1}, `"line":3,`, `"old":true,"new":false`)
	p.call("eval", args{"code": `local c = love.thread.newChannel() c:push(false) return c:demand()`}, `"values":[false]`)
}

func TestABreakpointsConditionNeitherFailsUnseenNorChangesTheGame(t *testing.T) {
	p, _ := play(t, `calls, n = 0, 0
function count() calls = calls + 1 return calls end
function love.update()
  n = n + 1
end`)
	p.call("debug", args{"action": "break", "at": "main.lua:4", "when": "count() > 1"})
	p.call("step", args{"frames": 3, "watch": []string{"calls"}}, `"state":"ready"`, `"calls":0`)
	p.call("debug", args{"action": "break", "at": "main.lua:4", "when": "enemy.hp < 0"})
	p.call("step", args{"frames": 3}, `"frame":4,`, `"state":"break"`, `"reason":"breakpoint; its condition fails: attempt to index`)
}

func TestReloadFindsADifferenceThatIsNeverDrawn(t *testing.T) {
	const game = "world = {rooms = {{a = 1, b = 2, [true] = 'x'}}} local n, room = 0, world.rooms[1] room.self = room\nfunction love.update() n = n + 1 if n == 3 then %s end end"
	p, folder := play(t, fmt.Sprintf(game, ""))
	p.call("step", args{"frames": 5})
	// Each differs from the one before in one way.
	for _, change := range []string{"room.a, room.b = 2, 1", "room.a, room.b = 2.5, 1", "room.a, room.b, room.c = 2.5, 1, false", "room.a, room.b, room.c = 2.5, 1, 'x'"} {
		if err := os.WriteFile(filepath.Join(folder, "main.lua"), fmt.Appendf(nil, game, change), 0o600); err != nil {
			t.Fatal(err)
		}
		p.call("reload", nil, `"diverged_at":3`, `"what":"room.`)
	}
	p.call("reload", nil, `"diverged_at":null`)
}

func TestAnArchiveIsAGame(t *testing.T) {
	t.Parallel()
	p, path := newPlayer(t), filepath.Join(t.TempDir(), "My Game.love")
	file, _ := os.Create(path)
	archive := zip.NewWriter(file)
	for name, text := range map[string]string{
		"conf.lua": "\uFEFFfunction love.conf(t)\r\n t.window.width = 123\r\nend",
		"main.lua": "function love.load(args)\r\n  error(args[1] .. love.filesystem.read('conf.lua'):match('%d+'))\r\nend",
	} {
		entry, _ := archive.Create(name)
		_, _ = entry.Write([]byte(text))
	}
	_, _ = archive.Close(), file.Close()
	p.fail("boot", args{"path": path, "options": args{"args": "wide"}}, `"width":123`, `"message":"wide123","file":"main.lua","line":2,"source":"error(args[1]`)
	p.call("source", args{}, `"files":["conf.lua: 3 lines","main.lua: 3 lines"]`)
	p.call("source", args{"find": "width"}, `"conf.lua:2: t.window.width = 123"`)
}

func TestASearchFindsAWayInTheDemo(t *testing.T) {
	t.Parallel()
	p := newPlayer(t)
	p.call("boot", args{"path": "demo", "seed": 1})
	p.call("explore", args{"goal": "player.x > 300", "cells": "player.x", "seconds": 60}, `"found":true`)
}

func TestAReplaysCodeRunsOnlyIfTheUserCouldHaveWrittenIt(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	p, project, elsewhere := newPlayer(t), t.TempDir(), t.TempDir()
	write := func(path, text string) string {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	p.call("boot", args{"path": write(filepath.Join(project, "main.lua"), "n = 0")})
	p.call("step", nil)
	plain, edited := filepath.Join(elsewhere, "plain.replay.json"), filepath.Join(elsewhere, "edited.replay.json")
	p.call("save", args{"path": plain})
	p.call("eval", args{"code": "n = 1"})
	p.call("save", args{"path": edited, "expect": "n + 0"})
	p.call("boot", args{"path": edited}, `"frame":1,`)

	text, _ := os.ReadFile(edited)
	for _, change := range [][2]string{{"n = 1", "n = 2 - 1"}, {"n + 0", "n - 0"}} {
		theirs := strings.Replace(string(text), change[0], change[1], 1)
		p.fail("boot", args{"path": write(filepath.Join(elsewhere, "theirs.replay.json"), theirs)}, "code that would run as you")
		p.call("boot", args{"path": write(filepath.Join(project, "theirs.replay.json"), theirs)}, `"frame":1,`)
	}
	text, _ = os.ReadFile(plain)
	p.call("boot", args{"path": write(plain, strings.Replace(string(text), `"frames": 1`, `"frames": 2`, 1))})
}

func TestABookmarkTakesAGameBack(t *testing.T) {
	t.Parallel()
	needLove(t)
	e, folder := Manifest().Engine(), testdata("../engine/demo")
	runner, _, err := e.Start(t.Context(), game.Boot{Launch: game.Launch{Path: folder}, Files: e.NewFiles(folder), Output: &game.Output{}})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	can := runner.Abilities()
	stateAfter := func(keys ...string) string {
		batch := game.Batch{Digests: true, Watch: []string{"#bats", "love.timer.getTime()", "love.math.random()"}}
		for _, key := range keys {
			batch.Spans = append(batch.Spans, game.Span{Input: game.Input{Keys: []string{key}}, Frames: 40})
		}
		ran, err := runner.Run(t.Context(), batch)
		variables, failure := can.Variables(t.Context(), 3)
		if err := errors.Join(err, failure); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(ran.Digests[len(ran.Digests)-1].Sum, ran.Samples[len(ran.Samples)-1].Values, string(variables))
	}
	stateAfter("space")
	if err := can.Mark(t.Context(), 3); err != nil {
		t.Fatal(err)
	}
	want := stateAfter("space", "left", "up")
	if _, err := can.Edit(t.Context(), "addBat() extra = 1 score = 9 love.math.random()", game.Probe{}); err != nil {
		t.Fatal(err)
	}
	if err := can.Return(t.Context(), 3); err != nil {
		t.Fatal(err)
	}
	if got := stateAfter("space", "left", "up"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// The count is in an image, which no bookmark takes back, so from one the goal comes too soon.
func TestASearchIsNotMisledByABookmark(t *testing.T) {
	p, _ := play(t, `local count, frame = love.image.newImageData(1, 1, "r32f"), 0
function love.update()
  frame = frame + 1
  count:setPixel(0, 0, count:getPixel(0, 0) + 1, 0, 0, 0)
  impossible = count:getPixel(0, 0) > frame
  over = frame > 20
end`)
	result := p.call("explore", args{"goal": "impossible", "avoid": "over", "cells": "frame", "seconds": 4}, `"found":false`)
	if strings.Contains(result, "deterministic") {
		t.Errorf("the game was blamed: %s", result)
	}
}
