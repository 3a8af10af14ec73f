package console

import (
	"flag"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

const header = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n"

// bootCode boots code whose first line is line 4 of main.p8. files are more names and contents.
func bootCode(t testing.TB, code string, files ...string) (*Console, *transcript) {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(append(files, "main.p8", header+code), 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return bootFile(t, filepath.Join(dir, "main.p8"), 1, func(config *Config) { config.budget = lua.DefaultBudget / 10 })
}

func stepEmpty(c *Console, frames int) {
	for range frames {
		c.Step(Input{})
	}
}

func want[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func valueOf(t testing.TB, c *Console, expression string, depth int) string {
	t.Helper()
	value, err := c.Evaluate(expression, depth)
	if err != nil {
		return "error: " + err.Error()
	}
	return string(value)
}

// A run is the same when it is watched, collected at every chance, or carried from snapshot to
// snapshot into other consoles.
func TestNothingButInputChangesARun(t *testing.T) {
	const path = "../../../testdata/carts/restless.p8"
	observers := []string{"rnd()", "hero.x", "add(actors,1)", "coresume(actors.1)", "cls(3)", "slow[1]", "run()", "nope.x", "{{},'new'..rnd()}"}
	rapid.Check(t, func(rt *rapid.T) {
		seed := rapid.IntRange(0, 99).Draw(rt, "seed")
		plain, _ := bootFile(t, path, seed)
		disturbed, _ := bootFile(t, path, seed)
		spare, _ := bootFile(t, path, seed, collectingAlways)
		var snapshot Snapshot
		for frame := range 30 {
			input := Input{Buttons: [2]uint8{rapid.SampledFrom([]uint8{0, 1, 2, 8, 16, 32, 0b110011}).Draw(rt, "buttons")}}
			plain.Step(input)
			disturbed.Step(input)
			switch rapid.IntRange(0, 2).Draw(rt, "disturbance") {
			case 1:
				_, _ = disturbed.Evaluate(rapid.SampledFrom(observers).Draw(rt, "observer"), 2)
			case 2:
				disturbed.Save(&snapshot)
				stepEmpty(disturbed, 2)
				disturbed, spare = spare, disturbed
				disturbed.Restore(&snapshot)
			}
			if plain.State() != Ready || checksum(plain) != checksum(disturbed) {
				rt.Fatalf("frame %d differs; failures: %v, %v", frame+1, plain.Failure(), disturbed.Failure())
			}
		}
	})
}

func TestRunawayCartsFailAtTheirLine(t *testing.T) {
	for name, c := range map[string]struct{ code, message string }{
		"loop":                 {"while true do end", "never ends"},
		"goto":                 {"::a:: goto a", "never ends"},
		"tail calls":           {"function f() return f() end f()", "never ends"},
		"restarts":             {"run()", "never ends"},
		"in a coroutine":       {"coresume(cocreate(function() repeat until false end))", "never ends"},
		"abandoned coroutines": {"function f() if no then " + strings.Repeat("x=y ", 999) + "end yield() end while true do coresume(cocreate(f)) end", "never ends"},
		"a negative length":    {"t=setmetatable({},{__len=function() return -32000 end}) while true do del(t,1) count(t,1) end", "never ends"},
		"long numerals":        {"s='1' for i=1,17 do s..=s end while true do split(s) end", "never ends"},
		"an emptied table":     {"t={} for i=1,30000 do t[i]=1 end for i=1,30000 do t[i]=nil end while true do pal(t) end", "never ends"},
		"recursion":            {"function f() f() end f()", "stack overflow"},
		"through __index":      {"t=setmetatable({},{__index=function(t,k) return t[k]+1 end}) x=t.a", "stack overflow"},
		"through foreach":      {"function f() foreach({1},f) end f()", "out of memory"},
		"nested coroutines":    {"function f() coresume(cocreate(f)) end f()", "stack overflow"},
		"more arguments":       {"function f(...) f(1,...) end f()", "stack overflow"},
		"a growing list":       {"t={} while true do add(t,1) end", "out of memory"},
		"a growing index":      {"t={} while true do t[#t+1]=1 end", "out of memory"},
		"a growing set":        {"t={} while true do t[{}]=1 end", "out of memory"},
		"a growing chain":      {"while true do t={t} end", "out of memory"},
		"a doubling string":    {"s='ab' while true do s..=s end", "out of memory"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			console, _ := bootCode(t, "kept=7 function _update() end function _init()\n"+c.code+" end")
			failure := console.Failure()
			if failure == nil || !strings.Contains(failure.Message, c.message) || failure.Line != 5 || len(failure.StackLines()) > 21 {
				t.Fatalf("got %v, want %q at line 5", failure, c.message)
			}
			want(t, "a read afterwards", valueOf(t, console, "#{kept,kept}*kept", 0), "14")
		})
	}
}

func TestErrorsNameTheUsersLines(t *testing.T) {
	c, _ := bootCode(t, "#include lib.lua\nfunction _update()\n foreach({{}},hurt)\nend",
		"lib.lua", "local armour=2\nfunction hurt(e)\n local blow=5\n e.hp-=blow-armour\nend\n")
	stepEmpty(c, 2)
	want(t, "error", c.Failure().Error(), "lib.lua:4: attempt to perform arithmetic on field 'hp' (a nil value)")
	want(t, "source", c.Failure().Source, " e.hp-=blow-armour")
	want(t, "stack", c.Failure().StackLines(), []string{"hurt (lib.lua:4)", "_update (main.p8:6)"})
	want(t, "its locals", valueOf(t, c, "{blow,armour,e}", 2), "[5,2,[]]")
	if _, err := c.Edit("armour=9"); err != nil || valueOf(t, c, "armour", 0) != "2" {
		t.Errorf("an edit of a failed frame was kept, or refused: %v", err)
	}

	c, _ = bootCode(t, "function scene()\n yield()\n nope()\nend\nc=cocreate(scene)\nfunction _draw() assert(coresume(c)) end")
	stepEmpty(c, 2)
	want(t, "stack through assert(coresume())", c.Failure().StackLines(), []string{"scene (main.p8:6)", "_draw (main.p8:9)"})

	c, _ = bootCode(t, "x=1\n#include lib.lua\n", "lib.lua", "a=1\n\nb==2\n")
	want(t, "syntax error", c.Failure().Error(), "lib.lua:3: syntax error: unexpected '=='")
}

func TestValuesAsJSON(t *testing.T) {
	c, _ := bootCode(t, `local hidden={x=1/3,list={1,"❎",false}} hidden.self=hidden
shadowed=1 local shadowed=2
base={kind="<b>"} objects={setmetatable({},{__index=base}),[-1]="low",["end"]=3,["-1"]=4}
lazy=setmetatable({},{__index=function(t,k) calls=1 return k end})
long={} for i=1,2000 do long[i]=0 end
function _draw() end`)
	for expression, json := range map[string]string{
		"hidden":              `{"list":"[table of 3]","self":"[cycle]","x":0.33333}`,
		"hidden.list":         `[1,"❎",false]`,
		"shadowed":            `2`,
		"objects":             `{"-1":"low","1":[],"-1 [key 3]":4,"end":3}`,
		"objects.1.kind":      `"<b>"`,
		"objects.1.kind..'!'": `"<b>!"`,
		"objects.-1":          `"low"`,
		"objects.end":         `3`,
		"objects.never_seen":  `null`,
		"lazy.word":           `"word"`,
		"calls":               `null`,
		"true":                `true`,
		"_draw":               `"[function]"`,
		"calls.x":             `null`,
		"nope.x":              `error: attempt to index global 'nope' (a nil value)`,
		"objects.9.type.name": `null`,
		"objects.9.type+1":    `error: attempt to index field '?' (a nil value)`,
		"shadowed.x":          `error: attempt to index local 'shadowed' (a number value)`,
		"1+":                  `error: syntax error: unexpected symbol near <eof>`,
		"flip()":              `error: this call ends the frame, which evaluated code cannot do`,
	} {
		want(t, expression, valueOf(t, c, expression, 1), json)
	}
	if long := valueOf(t, c, "long", 1); !strings.HasSuffix(long, `0,"[976 more]"]`) {
		t.Errorf("a long list ends in %s", long[len(long)-30:])
	}
}

func TestEdits(t *testing.T) {
	c, output := bootCode(t, "local lives=3\n::again:: local n=0 function bump() n+=1 printh(lives..n) end flip() bump() goto again")
	if _, err := c.Edit("lives=9 printh'no' nope()"); err == nil || valueOf(t, c, "lives", 0) != "3" {
		t.Errorf("a failed edit was kept: %v", err)
	}
	values, err := c.Edit("lives,n=5,6 return lives,nil")
	if err != nil || len(values) != 2 || string(values[0]) != "5" {
		t.Fatalf("got %s, %v", values, err)
	}
	stepEmpty(c, 2)
	want(t, "log", output.log[1:], []string{"57", "51"})
}

func TestBootPictureIsAThrowawayDraw(t *testing.T) {
	c, output := bootCode(t, "cls(1) function _draw() printh(rnd()) cls(8) end")
	preview := checksum(c)
	stepEmpty(c, 1)
	unseen, unseenOutput := bootCode(t, "cls(1) function _draw() printh(rnd()) cls(8) end")
	stepEmpty(unseen, 1)
	want(t, "picture", preview, checksum(unseen))
	want(t, "log", output.log, unseenOutput.log)

	failing, _ := bootCode(t, "cls(1) function _draw() cls(8) nope() end")
	asBooted, _ := bootCode(t, "cls(1)")
	want(t, "picture when _draw fails", checksum(failing), checksum(asBooted))
	want(t, "states", []State{failing.State(), asBooted.State()}, []State{Ready, Ended})
}

func TestMouseKeysAndSecondPlayer(t *testing.T) {
	c, output := bootCode(t, `poke(0x5f2d,1) function _update()
 local typed="" while stat(30) do typed..=stat(31) end
 printh(btn().." "..stat(32)..","..stat(33)..","..stat(34).." "..tostr(stat(28,44)).." "..typed) end`)
	c.Step(Input{Buttons: [2]uint8{1, 2}, Mouse: &Mouse{Point: image.Pt(5, 6), Buttons: 1}, Keys: []string{"hi", "space"}})
	c.Step(Input{Keys: []string{"space", "x"}})
	c.Step(Input{})
	want(t, "log", output.log, []string{"513 5,6,1 true hi ", "0 5,6,0 true x", "0 5,6,0 false "})
}

func TestWritesStayInTheSession(t *testing.T) {
	c, output := bootCode(t, `cartdata"t" dset(0,1) poke(0,42) cstore(1,0,1,"save.p8") printh("x","notes")
reload(0x4300,1,1,"save.p8") printh(@0x4300) printh(reload(0,0,1,"missing.p8")) printh((load"#id")) extcmd"screen"`)
	want(t, "log", output.log, []string{"42", "0", "false"})
	want(t, "files", output.files, []string{"notes: x"})
	if len(output.unsupported) != 2 || !strings.Contains(output.unsupported[0], cart.ErrNetwork.Error()) {
		t.Errorf("unsupported: %q", output.unsupported)
	}
	if entries, _ := os.ReadDir(c.cartDir()); len(entries) != 1 {
		t.Errorf("the cart's folder now holds %v", entries)
	}
}
