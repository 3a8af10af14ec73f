package main

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

// contains reports whether got has all that want has. Lists must be of one length.
func contains(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name, value := range want {
			_, isThere := object[name]
			ok = ok && isThere && contains(object[name], value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		for i, value := range want {
			ok = ok && len(list) == len(want) && contains(list[i], value)
		}
		return ok && len(list) == len(want)
	default:
		return reflect.DeepEqual(got, want)
	}
}

func textOf(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// bootCart boots code whose first line is line 4 of main.p8.
func (a *mcpAgent) bootCart(code string) {
	a.t.Helper()
	a.write("main.p8", cartHeader+code)
	a.attempt("pico8_boot", arguments{"cart_path": "main.p8", "seed": 1})
}

func TestWhySeesEveryKindOfWrite(t *testing.T) {
	a := startAgent(t)
	a.bootCart(`local score=0
world,list={hero={hp=9}},{}
local acts={
 function() local alias=world.hero alias.hp=8 end,
 function() rawset(world.hero,"hp",7) end,
 function() coresume(cocreate(function() world.hero["h".."p"]=6 end)) end,
 function() world.hero={hp=5} end,
 function() other={hp=1} other.hp=2 score+=10 end,
 function() add(list,"a") return add(list,"b") end,
 function() del(list,"a") del(list,"absent") end,
 function() poke(0x4300,3) memcpy(0x4301,0x4300,1) memset(0x4300,3,2) end,
 function() world.hero.hp=5 end,
}
function _update() deli(acts,1)() end
function _draw()
 cls(1) sset(1,0,9) spr(0,10,10)
 rectfill(11,10,11,10,9)
end`)
	a.follow(`pico8_why {"pixel":[0,0]}
 {"writes":[{"frame":0,"call":"cls(1)"}]}
pico8_step {"frames":9}
 {"frame":9}
pico8_eval {"code":"score=99"}
 {"frame":9}
pico8_why {"value":"world.hero.hp","limit":9}
 {"writes":[{"frame":9,"line":15,"old":5,"new":5},{"frame":4,"line":10,"old":6,"new":5},{"frame":3,"line":9,"new":6},
  {"frame":2,"line":8,"call":"rawset([table], \"hp\", 7)"},{"frame":1,"line":7,"old":9,"new":8},{"frame":0,"line":5,"old":null,"new":9}]}
pico8_why {"value":"world['hero'].hp","limit":1,"changes_only":true}
 {"writes":[{"frame":4}]}
pico8_why {"value":"score"}
 {"writes":[{"frame":9,"edit":"score=99","old":10,"new":99},{"frame":5,"line":11},{"frame":0,"line":4}]}
pico8_why {"value":"list","limit":3}
 {"writes":[{"frame":7,"call":"del([table], \"a\")","new":"[table of 1]"},{"frame":6,"call":"add([table], \"b\")","line":12},{"frame":6}]}
pico8_why {"value":"list[1]"}
 {"writes":[{"frame":7,"old":"a","new":"b"},{"frame":6,"old":null,"new":"a"},{"frame":0}]}
pico8_why {"addr":"0x4301"}
 {"writes":[{"call":"memset(17152, 3, 2)","old":3,"new":3},{"call":"memcpy(17153, 17152, 1)","old":0,"new":3}]}
pico8_why {"pixel":[11,10],"limit":3}
 {"writes":[{"frame":9,"line":20,"old":9,"new":9},{"frame":9,"call":"spr(0, 10, 10)","old":1,"new":9},{"call":"cls(1)"}]}
pico8_why {"pixel":[10,10],"limit":2}
 {"writes":[{"frame":9,"call":"cls(1)"},{"frame":8,"call":"cls(1)"}]}
pico8_why {"value":"nobody"}
 {"writes":[],"searched_from":0}
`)
	a.fail("pico8_why", arguments{"value": "score+1"}, "is not a dotted path")
	a.fail("pico8_why", arguments{"pixel": []int{128, 0}}, "off the screen")
	a.fail("pico8_why", arguments{"value": "score", "addr": 0}, "exactly one")
}

func TestBreakpointsAndMotions(t *testing.T) {
	a := startAgent(t)
	a.write("lib.lua", "-- doubles\r\nfunction twice(n)\r\n local sum=n+n\r\n return sum\r\nend\r\n")
	a.bootCart(`#include lib.lua
local calls=0
total,seen=0,{}
function _update()
 calls+=1
 local got=twice(calls)
 total+=got
 add(seen,got)
 if (calls==9) got.x=1
end`)
	a.follow(`pico8_debug {"action":"break","at":"lib.lua:3","when":"n==3"}
 {"breakpoints":[{"at":"lib.lua:3","when":"n==3"}]}
pico8_step {"frames":5}
 {"frame":3,"state":"break","at":{"file":"lib.lua","line":3,"locals":{"n":3},"stack":["twice (lib.lua:3)","_update (main.p8:9)"]}}
pico8_eval {"code":"total=1000 return n*2"}
 {"values":[6]}
pico8_debug {"action":"next"}
 {"at":{"line":4,"locals":{"n":3,"sum":6}}}
pico8_debug {"action":"out"}
 {"at":{"file":"main.p8","line":10,"locals":{"got":6}}}
pico8_why {"value":"total","limit":1}
 {"writes":[{"frame":2,"new":6}]}
pico8_debug {"action":"clear"}
 {"breakpoints":[]}
pico8_debug {"action":"continue"}
 {"frame":3,"state":"ready"}
pico8_debug {"action":"next"}
 {"frame":4,"at":{"line":8}}
pico8_debug {"action":"next"}
 {"at":{"line":9}}
pico8_debug {"action":"into"}
 {"at":{"file":"lib.lua","line":3}}
pico8_debug {"action":"break","on_write":"total","when":"total>20"}
 {"frame":4}
pico8_step {"frames":9}
 {"frame":5,"at":{"line":10,"reason":"total was 20 and is now 30"}}
pico8_debug {"action":"next"}
 {"at":{"line":11}}
pico8_debug {"action":"clear","on_write":"total"}
 {"breakpoints":[]}
pico8_debug {"action":"break","on_write":"seen"}
 {"frame":5}
pico8_debug {"action":"continue"}
 {"frame":5,"at":{"line":11,"reason":"seen was \"[table of 4]\" and is now \"[table of 5]\""}}
pico8_debug {"action":"clear"}
 {"state":"break"}
pico8_step {"frames":9}
 {"frame":9,"state":"error"}
pico8_debug {"action":"stack"}
 {"at":{"line":12,"locals":{"got":18}}}
pico8_debug {"action":"break","at":"5"}
 {"breakpoints":[{"at":"main.p8:5"}]}
pico8_reset {}
 {"frame":0,"state":"break","at":{"line":5,"stack":["main chunk (main.p8:5)"]}}
pico8_step {"watch":["total"]}
 {"frame":1,"state":"ready","values":{"total":2}}
`)
	a.fail("pico8_debug", arguments{"action": "break", "at": "other.lua:1"}, "main.p8", "lib.lua")
	a.fail("pico8_debug", arguments{"action": "break", "at": "lib.lua:99"}, "no code at line 99")
	a.fail("pico8_debug", arguments{"action": "break", "at": "thrice"}, `no function named "thrice"`)
	a.fail("pico8_debug", arguments{"action": "break", "at": "twice", "when": "n=="}, "syntax error")
}

func TestACrashInsideACoroutineShowsItsLocals(t *testing.T) {
	a := startAgent(t)
	a.bootCart(`function scene(name)
 local waited={frames=2}
 yield()
 foreach({7},function(step) return name..waited.step.x end)
end
co=cocreate(scene)
function _update() local outer=1 assert(coresume(co,"intro")) end`)
	a.follow(`pico8_step {"frames":5}
 {"frame":2,"error":{"line":7}}
pico8_debug {"action":"stack"}
 {"at":{"line":7,"locals":{"step":7},"upvalues":{"name":"intro","waited":{"frames":2}}}}
pico8_read {"globals":["waited.frames*step"]}
 {"values":{"waited.frames*step":14}}
`)
}

func TestReloadKeepsTheSessionWhenALaterCartDoesNotCompile(t *testing.T) {
	a := startAgent(t)
	a.write("next.p8", cartHeader+"function _draw() end")
	a.bootCart(`function _update() load("next.p8") end`)
	a.call("pico8_step", arguments{"frames": 4})
	a.write("next.p8", cartHeader+"function _draw()")
	a.fail("pico8_reload", arguments{}, `"reloaded":false`, `"file":"next.p8"`)
	a.call("pico8_step", arguments{}, `"frame":5`)
}

func TestAProfileAddsUpToTheCartsOwnReading(t *testing.T) {
	a := startAgent(t)
	a.bootCart(`function heavy(n)
 repeat cls() n-=1 until n==0
end
function unused()
 print("never")
end
function _update()
 foreach({1,2},function() heavy(btn(0) and 200 or 10) end)
 cpu=stat(1)
end`)
	a.call("pico8_play", arguments{"steps": []arguments{{"frames": 6}, {"buttons": "left"}, {"frames": 3}}})
	a.follow(`pico8_profile {}
 {"frames":10,"over_budget":1,"never_run":{"main.p8":"8"}}
`)
	reading := a.call("pico8_read", arguments{"globals": "cpu"}).json["values"].(map[string]any)["cpu"].(float64)
	var profile struct {
		CPU       float64
		Functions []struct {
			Name        string
			Calls       int
			Self, Total float64
		}
	}
	if err := json.Unmarshal([]byte(a.call("pico8_profile", arguments{"from": 8}).text), &profile); err != nil {
		t.Fatal(err)
	}
	sum := 0.0
	for _, f := range profile.Functions {
		if sum += f.Self; f.Self > f.Total {
			t.Errorf("%+v costs more alone than with its calls", f)
		}
	}
	if top := profile.Functions[0]; top.Name != "heavy" || top.Calls != 6 || max(sum/reading, reading/sum, profile.CPU/reading) > 1.02 {
		t.Errorf("the cart reads %v, and the profile is %+v", reading, profile)
	}
}

func TestReloadProvesAFix(t *testing.T) {
	for _, engine := range []string{"builtin", "official"} {
		t.Run(engine, func(t *testing.T) {
			playPico8(t)
			a := startAgent(t)
			const code = "x=0\nfunction _update()\n if (btn(1)) x+=1\n if (x==7) x=nil\n x+=0\nend\nfunction _draw() cls() pset(x,0,7) end\n"
			edit := func(from, to string) { a.write("main.p8", cartHeader+strings.Replace(code, from, to, 1)) }
			edit("", "")
			a.call("pico8_boot", arguments{"cart_path": "main.p8", "engine": engine})
			a.follow(`pico8_play {"steps":[{"frames":2},{"buttons":["right"],"frames":3}]}
 {"frame":5}
pico8_seek {"frame":-2}
 {"frame":3,"last_frame":5}
pico8_step {"buttons":["right"],"frames":20}
 {"frame":9,"state":"error","branch":1}
pico8_trace {"watch":["x"],"to":4}
 {"changes":[{"frame":0},{"frame":3,"values":{"x":1}},{"frame":4}]}
pico8_reload {}
 {"diverged_at":null,"differences":[],"error_gone":false}
`)
			edit("x=nil", "x=")
			a.fail("pico8_reload", arguments{}, `"reloaded":false`, `"frame":9`, `"cart_changed":true`, "syntax error")
			edit("x=nil", "x=0")
			a.follow(`pico8_reload {}
 {"frame":9,"state":"ready","diverged_at":9,"error_gone":true}
pico8_seek {"branch":0}
 {"frame":5,"branch":0}
`)
			edit("x+=1", "x+=nil")
			a.fail("pico8_reload", arguments{}, `"frame":3`, `"last_frame":5`, `"diverged_at":3`)
			edit("x+=1", "x+=2")
			a.follow(`pico8_reload {}
 {"frame":5,"diverged_at":3,"error_gone":true,"picture_diverged_at":3,"pictures":["now","before","after","difference"]}
pico8_read {"globals":["x"]}
 {"values":{"x":6}}
`)
		})
	}
}

func TestAPathMayStartAtALocalOfThePausedFunction(t *testing.T) {
	a := startAgent(t)
	a.bootCart(`local world={foes={{hp=9},{hp=2}}}
function hit(foe,damage)
 local spark={foe=foe}
 foe.hp-=damage
 assert(foe.hp>0)
end
function _update() for foe in all(world.foes) do hit(foe,1) end end`)
	a.follow(`pico8_step {"frames":5,"watch":["damage","nope.x"]}
  {"frame":2,"state":"error","values":{"damage":1,"nope.x":"[error: attempt to index global 'nope' (a nil value)]"}}
pico8_why {"value":"foe.hp","limit":2}
  {"path":"world.foes.2.hp","writes":[{"frame":2,"line":7,"new":0},{"frame":1,"line":7,"new":1}]}
pico8_why {"value":"spark.foe.hp","limit":1}
  {"path":"world.foes.2.hp"}
pico8_debug {"action":"break","on_write":"foe.hp"}
  {"breakpoints":[{"on_write":"world.foes.2.hp"}]}
`)
	for _, path := range []string{"damage", "spark.size"} {
		if got := a.attempt("pico8_why", arguments{"value": path}).text; !strings.Contains(got, "is local to this call") {
			t.Errorf("why %s: %s", path, got)
		}
	}

	a.bootCart("local n=1\nlocal function bump() n+=1 end\nbump()\nlocal m=n\nm+=1\nnope()")
	a.follow(`pico8_why {"value":"n","limit":1}
  {"writes":[{"line":5,"new":2}]}
pico8_why {"value":"m","limit":1}
  {"writes":[{"line":8,"new":3}]}
`)
}

func TestNamesAtABreakFollowALocalEnvironment(t *testing.T) {
	a := startAgent(t)
	a.bootCart(`x,limit=100,9
hero=setmetatable({x=0},{__index=_ENV})
function move(_ENV)
 x+=1
 y=x
end
function _update() move(hero) end`)
	a.follow(`pico8_debug {"action":"break","at":"8","when":"x==3"}
  {"frame":0}
pico8_step {"frames":9,"watch":["x","max(x,0)+limit","_ENV.x"]}
  {"frame":3,"state":"break","values":{"x":3,"max(x,0)+limit":12,"_ENV.x":3}}
pico8_why {"value":"x","limit":1}
  {"path":"hero.x","writes":[{"line":7,"new":3}]}
pico8_why {"value":"limit"}
  {"writes":[{"line":4,"new":9}]}
pico8_debug {"action":"continue"}
  {"state":"ready"}
pico8_read {"globals":["x"]}
  {"values":{"x":100}}
`)
}

func TestABreakpointMayBeInAnyCartThatWasLoaded(t *testing.T) {
	a := startAgent(t)
	a.write("next.p8", cartHeader+"function arrive()\n n=1\nend\narrive()")
	a.bootCart(`function _update() load("next.p8") end`)
	a.follow(`pico8_step {}
  {"state":"ended"}
pico8_seek {"frame":0}
  {"state":"ready"}
pico8_debug {"action":"break","at":"next.p8:5"}
  {"breakpoints":[{"at":"next.p8:5"}]}
pico8_debug {"action":"continue"}
  {"at":{"file":"next.p8","line":5}}
`)
}

func TestSeekListsOnlySoManyBranches(t *testing.T) {
	a := startAgent(t)
	a.bootCart("function _update() end")
	for range 52 {
		a.call("pico8_seek", arguments{"frame": 0, "screenshot": false})
		a.call("pico8_step", arguments{"screenshot": false})
	}
	a.call("pico8_seek", arguments{"branch": 1}, `"branches":[{"branch":0,"from":0,"to":1},{"branch":3,`, `{"branch":51,`, `"truncated":2`)
}
