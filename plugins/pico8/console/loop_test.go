package console

import (
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
)

func press(c *Console, buttons ...string) {
	for _, button := range buttons {
		c.Step(recording{Steps: []step{{[]string{button}, 1}}}.inputs()[0])
		c.Step(Input{})
	}
}

func TestLoopsWithoutFlip(t *testing.T) {
	c, _ := bootFault(t, "noflip_draw")
	seen := map[string]bool{}
	for range 10 {
		stepEmpty(c, 1)
		seen[checksum(c)] = true
	}
	want(t, "pictures of a cart that draws for ever", len(seen), 10)

	c, output := bootFault(t, "noflip_hold")
	stepEmpty(c, 60)
	ended, _ := bootCode(t, `cls() print("done",50,60,7)`)
	want(t, "state", c.State(), Ready)
	want(t, "load", c.CPU(), fixed.One)
	want(t, "held picture", checksum(c), checksum(ended))
	want(t, "warnings", output.warnings, []string{"noflip_hold.p8:6 loops without flip(), so frames end by the clock there"})

	c, output = bootFault(t, "noflip_wait_button")
	stepEmpty(c, 20)
	want(t, "log before the press", len(output.log), 0)
	c.Step(Input{Buttons: [2]uint8{32}})
	want(t, "log", output.log, []string{"pressed"})
}

func TestWaitsTakeTheirTimeInFrames(t *testing.T) {
	const done = ` printh"done" `
	for name, test := range map[string]struct {
		code   string
		frames int
	}{
		"time":               {"q=t() while t()-q<1 do end" + done, 30},
		"time in _init":      {"function _init() q=t() while t()-q<1 do end" + done + "end function _update() end", 30},
		"after a flip":       {"flip() q=t() repeat cls() print'wait' until t()-q>=.5" + done, 16},
		"with a counter":     {"n=0 q=t() while t()-q<1 do n=rnd() end" + done, 30},
		"the date":           {"s=stat(95) while stat(95)==s do end" + done, 30},
		"the date in _draw":  {"function _draw() s=stat(85) while stat(85)==s do end" + done + "end", 31},
		"in a coroutine":     {"coresume(cocreate(function() while t()<1 do end" + done + "end))", 29},
		"print's delays":     {`n=0 while 1 do n+=1 if n==6 then` + done + `end print"\^2\^c0" end`, 10},
		"a long calculation": {"q,s=t(),stat(95) for i=1,60 do for j=1,9000 do x=t()+stat(95) btn() end end assert(x==q+s)" + done, 0},
		"the CPU":            {"while stat(1)<40 do btn() end" + done, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, output := bootCode(t, test.code)
			frames := 0
			for ; len(output.log) == 0 && frames < 99; frames++ {
				stepEmpty(c, 1)
			}
			wantFailure(t, c, "")
			want(t, "frames", frames, test.frames)
		})
	}
}

func TestADelayInALoopShowsWhatWasDrawnBeforeIt(t *testing.T) {
	c, _ := bootCode(t, `::a:: print"\^1\^c0" for i=1,9 do cls(i) end goto a`)
	stepEmpty(c, 2)
	drawn, _ := bootCode(t, "cls(9)")
	want(t, "picture", checksum(c), checksum(drawn))
}

func TestHangsAreStillReported(t *testing.T) {
	for name, code := range map[string]string{
		"_init":             "function _init() cls(1)\nwhile true do end end",
		"drawing in _init":  "function _draw() end function _init()\nwhile true do pset(1,1) end end",
		"_update":           "function _update() btn(1)\nwhile true do end end",
		"time in _update":   "function _update()\nwhile t()<9 do end end",
		"drawing in _draw":  "function _draw()\nwhile true do pset(rnd(9),1) end end",
		"after a wait":      "function _update() repeat until btn(5)\nwhile true do end end",
		"before a game":     "function _update() end\nwhile true do end",
		"_init after waits": "while t()<.1 do end function _init()\nwhile true do end end",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, _ := bootCode(t, code)
			press(c, "o", "x", "x")
			wantFailure(t, c, "main.p8:5: the frame never ends")
		})
	}
}

func TestTimedLoopsRepeatFromSnapshots(t *testing.T) {
	code := "k={} ::a:: k[1]={rnd()..''} " + strings.Repeat("pset(rnd(128),rnd(128),t()*9) ", 3) + "goto a"
	plain, _ := bootCode(t, code)
	moved, _ := bootCode(t, code)
	spare, _ := bootCode(t, code)
	var snapshot Snapshot
	for range 20 {
		stepEmpty(plain, 1)
		valueOf(t, moved, "{rnd(),t()}", 1)
		moved.Save(&snapshot)
		moved, spare = spare, moved
		moved.Restore(&snapshot)
		stepEmpty(moved, 1)
		want(t, "picture", checksum(moved), checksum(plain))
	}
}
