package official

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
)

func TestTheHarnessIsSmall(t *testing.T) {
	t.Log(HarnessTokens(), "tokens")
	if n := HarnessTokens(); n == 0 || n >= 300 {
		t.Errorf("the harness has %d tokens, want under 300", n)
	}
}

// The builtin console is held to PICO-8's recordings, so it serves as the reference here.
func TestCartsRunAsOnTheBuiltinConsole(t *testing.T) {
	const probes = "../../../testdata/probes/"
	paths := map[string]string{}
	for _, name := range strings.Fields("input_30fps input_60fps input_slow_frames loop_flip loop_flip_inside_update loop_logic_in_draw api_memory") {
		paths[name] = probes + name + ".p8"
	}
	for name, code := range map[string]string{
		"own names": `local btn,flip=btn,flip printh(rnd()) local say=printh
			serial,unpack,next,type,tostr,peek4,poke4,rawget,select,max=nil
			local function _update() say(btn(1) and t() or btn(2,1)) end`,
		"memory is left alone": `for a=0x4300,0x5eff do poke(a,a) end for a=0x5f80,0x5fff do poke(a,a) end
			function _draw() memcpy(0x6000,0x4300,0x1c00) memcpy(0x7c00,0x5f80,128) end`,
		"any line is only a line": `function _update() printh"@hello" printh"runtime error line 1 tab 0" printh"" printh"♥\nnumber0x1" end`,
		"a secret colour shakes":  `n=0 function _draw() n+=1 cls(1) circ(64,64,n,7) if(n==3)pal(7,135,1)` + "\nend",
		"a moved screen":          `function _draw() poke(0x5f55,0x60) cls(2) poke(0x5f55,0) cls(3) end`,
		"date, mouse and keys": `poke(0x5f2d,1)
			function _update() printh(stat(80).."-"..stat(95).." "..stat(32).." "..stat(34).." "..stat(31)..tostr(stat(28,4))) end`,
		"sound follows frames": "music(0) function _update() printh(stat(50)..tostr(stat(57))) end\n__sfx__\n00040000" +
			strings.Repeat("18050", 32) + "\n__music__\n00 00424344",
		"run starts again": `printh(stat(6)..rnd()) n=0 function _update60() n+=1 printh(t()..btn()) if(n==9)run"again"` + "\nend",
		"stop ends":        `function _draw() cls(8) if(btn(1))stop"bye"` + "\nend",
		"no main loop":     `yield=nil cls(3) printh(1)`,
		"serial is ours":   `function _update() printh(serial(0x804,0x4300,4)) end`,
	} {
		paths[name] = writeCart(t, code)
	}
	if os.Getenv(BinaryVariable) == "" { // around the web player, serial is itself made of these
		paths["own printh and chr"] = writeCart(t, `local say=printh printh,chr=nil function _update() say(btn(1)) end`)
	}
	paths["other carts"] = writeCart(t, "#include lib.lua",
		"lib.lua", `cartdata"both" dset(0,7) reload(0x8000,0,2,"next") cstore(1,0x8000,1,"next") printh((load"nothing"))
			function _update() if(btn(1))load("next","back","hi")`+"\nend",
		"next.p8", header+`printh(tostr(cartdata"both")..dget(0)..stat(6)..stat(100).." "..%0x8000 .." "..%0)
			function _draw() cls(btn()) end`+"\n__gfx__\n1234\n")

	inputs := slices.Concat(hold(0, 2), hold(2, 22), hold(0, 1), hold(34, 2))
	inputs[1] = console.Input{Buttons: [2]uint8{0, 4}, Keys: []string{"a"}, Mouse: &console.Mouse{Point: image.Pt(5, 6), Buttons: 1}}
	for name, path := range paths {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, want, screen := &transcript{}, &transcript{}, console.NewScreen()
			g, c := start(t, configFor(path, got)), startBuiltin(t, configFor(path, want))
			for frame, input := range inputs {
				g.Step(input)
				c.Step(input)
				c.Picture(screen)
				if g.State() != c.State() || c.State() == console.Failed || g.FPS() != c.FPS() || !bytes.Equal(g.Picture().Pix, screen.Pix) {
					t.Fatalf("frame %d differs; the errors are %v and %v", frame+1, g.Failure(), c.Failure())
				}
			}
			expectLog(t, got, want.log...)
		})
	}
}

// The stand-in for PICO-8 charges for serial as the manual says: a second for 64 KB.
func TestTheHarnessCostsTheCartNothing(t *testing.T) {
	t.Parallel()
	output := &transcript{}
	g := start(t, configFor(writeCart(t, `n=0 function _update() n+=1 for i=1,40 do stat(6) end
		if (btnp(5)) printh(n.." "..tostr(stat(1)<.05))
		end`), output))
	for _, input := range hold(32, 20) {
		g.Step(input)
		g.Picture()
	}
	expectLog(t, output, "1 true", "16 true", "20 true")
	for _, b := range g.Budgets() {
		if b.Used <= 0 || b.Used > b.Limit/10 {
			t.Errorf("a small cart has the budget %+v", b)
		}
	}
}

func TestLocalsAreLimitedAsWithoutTheHarness(t *testing.T) {
	t.Parallel()
	g := start(t, configFor("../../../testdata/faults/locals_file_142.p8", &transcript{}))
	if got := g.Failure(); got == nil || got.Line != 146 || !strings.Contains(got.Message, "too many local variables") {
		t.Errorf("got %v", got)
	}
}

// The stand-in prints a line before RUNNING.
func TestACartWithoutTheHarness(t *testing.T) {
	t.Parallel()
	b, err := StartBare(pico8, configFor(writeCart(t, "nope()"), &transcript{}))
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if b.Wait(time.Minute); b.Failure() == nil || !strings.Contains(b.Failure().Message, "nope") || b.Budgets()[0].Used != 2 {
		t.Errorf("got %v, with %v", b.Failure(), b.Budgets())
	}
}

func TestSinglePress(t *testing.T) {
	t.Parallel()
	output := &transcript{}
	config := configFor(writeCart(t, "n=0 function _update() n+=1 if(btnp(1))printh(n)\nend"), output)
	config.SinglePress = true
	g := start(t, config)
	for _, input := range slices.Concat(hold(2, 30), hold(0, 1), hold(2, 1)) {
		g.Step(input)
	}
	expectLog(t, output, "1", "32")
}

func TestValuesAreAsOnTheBuiltinConsole(t *testing.T) {
	t.Parallel()
	config := configFor(writeCart(t, `local hidden={3} time=4 long="" for i=1,5000 do long..=i%10 end
		class={kind="orc"} class.__index=class class.__tostring=function() touched=true end
		hero=setmetatable({x=1.5,alive=true,hurt=false,name="a\0♥\n",bag={{1,2},{}},[-1]=0x.0001,act=print,co=cocreate(print)},class)
		hero.me=hero trap=setmetatable({},{__index=function() touched=true end,__len=print})
		function _update() end`), &transcript{})
	g, c := start(t, config), startBuiltin(t, config)
	for _, expression := range []string{
		"hero", "hero.bag.1.2", "hero.kind", "hero.nothing", "hero.bag.9.type", "touched.x", "hero[-1]", "hidden", "time", "long", "#hero.bag", "#long", "nobody",
		"hero.x*2 > 2 and not hero.hurt", "hero.me==hero", `hero.name.."!"`, "nobody and nobody.x", "flr(-hero.x)", "@0x5f54", "true", "touched",
	} {
		for _, depth := range []int{0, 1, 3} {
			got, err := g.Evaluate(expression, depth)
			if want, _ := c.Evaluate(expression, depth); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s at depth %d is %.300s (%v), want %.300s", expression, depth, got, err, want)
			}
		}
	}
	for expression, want := range map[string]string{
		"hero.a.b+1": "attempt to index field 'a' (a nil value)", "nobody+1": "arithmetic on a nil value", "hero.": "syntax error",
		"trap.x": `"builtin"`, "#trap": `"builtin"`, "cls()": `"builtin"`, "{}": `"builtin"`,
	} {
		if _, err := g.Evaluate(expression, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want %s", expression, err, want)
		}
	}
	if touched, err := g.Evaluate("touched", 0); string(touched) != "null" {
		t.Errorf("the cart's code ran: %s, %v", touched, err)
	}
}

// The lines are those that PICO-8 0.2.7 shows.
func TestLastWordsNameTheUsersLine(t *testing.T) {
	path := writeCart(t, "n=0\n-->8\nfunction f()\n g()\nend")
	read, _ := cart.Read(cart.Disk(path), path)
	for printed, want := range map[string]string{
		"runtime error line 2 tab 1| g()|attempt to call global 'g' (a ni|l value)|in f line 2 (tab 1)|at line 2 (tab 0)": "game.p8:7: attempt to call global 'g' (a nil value)",
		"cart data id: bad char|in f line 2 (tab 1)|at line 2 (tab 0)":                                                    "game.p8:7: cart data id: bad char",
	} {
		lines := strings.Split("the cart's own|"+printed, "|")
		if at := lastHeading(lines); at != 1 {
			t.Errorf("%q starts at line %d", printed, at)
		} else if got := (&program{Cart: read}).explainFatal(lines[at:]); got.Error() != want || len(got.Stack) != 2 {
			t.Errorf("%q gives %v with the stack %v", printed, got, got.Stack)
		}
	}
}

func TestErrorsNameTheUsersLine(t *testing.T) {
	for name, c := range map[string]struct {
		lib, want  string
		isReadable bool
	}{
		"runtime":   {"function f()\n return n.x.y\nend", "lib.lua:2: attempt to index global 'n' (a number value)", true},
		"assert":    {"function f()\n\n assert(false,'no')\nend", "lib.lua:3: no", true},
		"no saves":  {"-->8\nfunction f()\n dget(0)\nend", "lib.lua:3: dget called before cartdata()", true},
		"syntax":    {"function f()\n x=)\nend", "lib.lua:2: syntax error: unexpected symbol near ')'", false},
		"unclosed":  {"\nfunction f()", "lib.lua:2: syntax error: unclosed 'function'", false},
		"inclusion": {"#include gone.lua", "lib.lua:1: cannot include gone.lua", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			output := &transcript{}
			g := start(t, configFor(writeCart(t, "n=0\n#include lib.lua\nfunction _update()\n n+=1 printh(n)\n if(n==2)f()\nend", "lib.lua", c.lib), output))
			ran := g.State() == console.Ready
			for range 3 {
				g.Step(console.Input{})
			}
			if g.State() != console.Failed || !strings.HasPrefix(g.Failure().Error(), c.want) {
				t.Fatalf("the error is %v, want %s", g.Failure(), c.want)
			}
			if ran {
				expectLog(t, output, "1", "2")
				if stack := g.Failure().StackLines(); len(stack) != 2 || !strings.HasSuffix(stack[1], "(game.p8:8)") {
					t.Errorf("the stack is %q", stack)
				}
			}
			n, err := g.Evaluate("n", 0)
			if _, peekErr := g.Peek(0, 1); c.isReadable != (string(n) == "2") || c.isReadable != (peekErr == nil) {
				t.Errorf("afterwards n is %s (%v), and peek gives %v", n, err, peekErr)
			}
		})
	}
}

// privateTemp checks, at the end of the test, that no folder is left.
func privateTemp(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, dir)
	}
	t.Cleanup(func() {
		if left, _ := filepath.Glob(filepath.Join(dir, "*")); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	})
}

func TestAnEndlessLoopIsStopped(t *testing.T) {
	output := &transcript{}
	config := configFor(writeCart(t, `function _update() printh"syntax error" while true do end end`), output)
	privateTemp(t)
	g := start(t, config)
	cmd := g.process.cmd
	g.patience.frame = 500 * time.Millisecond
	g.Step(console.Input{})
	if failure := g.Failure(); failure == nil || !strings.Contains(failure.Message, "the frame never ends") || cmd.ProcessState == nil {
		t.Errorf("the error is %v, and the process %v", failure, cmd.ProcessState)
	}
	expectLog(t, output, "syntax error")
}

func TestTheUsersFilesAreUntouched(t *testing.T) {
	const code = `cartdata"mine" dset(0,1) poke(0,9) cstore() cstore(0,0,1,"other.p8") printh("x","notes")`
	path, home := writeCart(t, code), t.TempDir()
	privateTemp(t)
	t.Setenv("HOME", home)
	g := start(t, configFor(path, &transcript{}))
	if args := g.process.cmd.Args; g.State() != console.Ended || args[slices.Index(args, "-home")+1] != g.process.folder.Path {
		t.Errorf("%q gave the error %v", args, g.Failure())
	}
	g.Close()
	beside, _ := os.ReadDir(filepath.Dir(path))
	inHome, _ := os.ReadDir(home)
	if text, _ := os.ReadFile(path); string(text) != header+code+"\n" || len(beside) != 1 || len(inHome) != 0 {
		t.Errorf("the cart's folder has %v, the home folder %v, and the cart is %q", beside, inHome, text)
	}
}

func TestACartThatDoesNotFit(t *testing.T) {
	fitting := console.MaxTokens - HarnessTokens()
	code := func(tokens int) string { return "local x={" + strings.Repeat("1,", tokens-3) + "}" }
	_, err := Boot(pico8, configFor(writeCart(t, code(fitting+7)), &transcript{}))
	if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "by 7 tokens") {
		t.Errorf("the error is %v", err)
	}
	if p, err := newProgram(&cart.Cart{Code: []byte(code(fitting) + "\n")}); err != nil || p.showsLocals {
		t.Errorf("a cart that just fits gives %v, or spends tokens on its locals", err)
	}
}

func TestTheCopyHasTheCartsBytes(t *testing.T) {
	var data rom
	_, _ = rand.NewChaCha8([32]byte{}).Read(data[:])
	code := []byte("-- \x01\x8b\xff\n")
	path := writeCart(t, "", "copy.p8", string(encodeP8(8, code, &data)))
	read, err := cart.Read(cart.Disk(path), filepath.Join(filepath.Dir(path), "copy.p8"))
	if err != nil || read.ROM != data || !bytes.Equal(read.Code, code) || read.Version != 8 {
		t.Errorf("the copy reads back differently (%v)", err)
	}
}

func TestProve(t *testing.T) {
	if version, err := Prove(pico8); err != nil || atoi(version) == 0 {
		t.Errorf("got %q, %v", version, err)
	}
}

func TestUsualPlaces(t *testing.T) {
	for system, want := range map[string]string{
		"linux": "/home/pico-8/pico8", "darwin": "/Applications/PICO-8.app/Contents/MacOS/pico8", "windows": "/ProgramFiles(x86)/PICO-8/pico8.exe",
	} {
		places := usualPlaces(system, "/home", func(name string) string { return "/" + name })
		if !slices.Contains(places, filepath.FromSlash(want)) {
			t.Errorf("on %s the places are %q, without %s", system, places, want)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	for _, looks := range []bool{false, true} {
		b.Run(fmt.Sprint("picture=", looks), func(b *testing.B) {
			g := start(b, configFor("../demo/demo.p8", &transcript{}))
			for b.Loop() {
				if g.Step(console.Input{}); looks {
					g.Picture()
				}
			}
		})
	}
}
