package console

import (
	"fmt"
	"image"
	"strings"
	"testing"
)

// bootFault boots one of the carts whose comment gives what PICO-8 0.2.7 does with it.
func bootFault(t testing.TB, name string) (*Console, *transcript) {
	t.Helper()
	return bootFile(t, "../../../testdata/faults/"+name+".p8", 1)
}

// wantFailure takes a part of the error, or "" for none.
func wantFailure(t testing.TB, c *Console, part string) {
	t.Helper()
	if got := c.Failure(); (got == nil) != (part == "") || got != nil && !strings.Contains(got.Error(), part) {
		t.Errorf("got the error %v, want %q", got, part)
	}
}

func budgetOf(c *Console, name string) (found Budget) {
	for _, b := range c.Budgets() {
		if b.Name == name {
			found = b
		}
	}
	return found
}

func TestLocals(t *testing.T) {
	c, _ := bootFault(t, "locals_file_142")
	wantFailure(t, c, "locals_file_142.p8:146: syntax error: too many local variables: 142 outside any function, where the limit is 141")

	locals := func(n int) string { return strings.Repeat("local v ", n) + "\n" }
	for code, failure := range map[string]string{
		locals(141) + "function _update() end":                       "",
		locals(141) + "local function f() end":                       "main.p8:5: syntax error: too many",
		locals(141) + "do local z end":                               "main.p8:5: syntax error: too many",
		locals(140) + "do local y end local z":                       "",
		locals(137) + "for i=1,2 do end for i=1,2 do end":            "",
		locals(138) + "for i=1,2 do end":                             "142 outside",
		locals(137) + "for k,v in pairs{} do end":                    "142 outside",
		locals(141) + "function f() " + locals(200) + "end":          "",
		"function f() " + locals(200) + "local v end":                "main.p8:5: syntax error: too many local variables: 201 in one function, where the limit is 200",
		"a={} function a:f(b,...) " + locals(198) + "local v end":    "201 in one function",
		"function f() " + locals(200) + "f(function(v) end) end x=1": "",
	} {
		c, _ := bootCode(t, code)
		wantFailure(t, c, failure)
	}
}

func TestMemoryRunsOutWhereItDoesOnPICO8(t *testing.T) {
	c, output := bootFault(t, "memory_tables")
	stepEmpty(c, 29)
	wantFailure(t, c, "")
	want(t, "stat(0)", output.log[25:], []string{"26 2048", "27 2048", "28 2048", "29 2048"})
	stepEmpty(c, 1)
	wantFailure(t, c, "KB, and the limit is 2048 KB")

	// The figures are the last n on PICO-8.
	for fill, genuine := range map[string]int{
		"for j=1,100 do r[j]={x=1,y=2} end":                               282,
		"for j=1,1024 do r[j]=j local garbage={j} end":                    283,
		"for j=1,256 do r[j]=function() return j end end":                 151,
		"local a,b=1,2 for j=1,256 do r[j]=function() return a+b end end": 1070,
		"k[i]=s..i": 2255,
	} {
		c, _ := bootCode(t, `k,s={},"" for i=1,1000 do s..="x" end for i=1,9999 do local r={} k[i]=r `+fill+" n=i end")
		wantFailure(t, c, "out of memory")
		var got int
		if _, _ = fmt.Sscan(valueOf(t, c, "n", 0), &got); got < genuine*97/100 || got > genuine*106/100 {
			t.Errorf("%s: it ran out after %d, and PICO-8 after %d", fill, got, genuine)
		}
	}
}

func TestOversizedCartsRunButAreRefused(t *testing.T) {
	c, output := bootFault(t, "tokens_8193")
	want(t, "log", output.log, []string{"started"})
	if b := budgetOf(c, "tokens"); b.Used != 8193 || !strings.Contains(b.Refusal, "8193 / 8192 tokens") {
		t.Errorf("got %+v", b)
	} else {
		want(t, "warnings", output.warnings, []string{b.Refusal})
	}
	for length, isRefused := range map[int]bool{65535: false, 65536: true} {
		c, _ := bootCode(t, strings.Repeat("-", length))
		if b := budgetOf(c, "characters"); int(b.Used) != length || strings.Contains(b.Refusal, "65536 / 65535 characters") != isRefused {
			t.Errorf("%d characters: got %+v", length, b)
		}
	}
	c, _ = bootCode(t, `load"big"`, "big.p8", header+strings.Repeat("a=1 ", 2731))
	want(t, "tokens of a second cart", budgetOf(c, "tokens").Used, 8193)
}

func TestSlowFramesAreDrawnAndReported(t *testing.T) {
	c, output := bootFault(t, "cpu_30fps")
	stepEmpty(c, 60)
	want(t, "draws", valueOf(t, c, "d", 0), "60")
	if len(output.warnings) != 60 || output.warnings[0] != output.warnings[59] || !strings.Contains(output.warnings[0], "over the CPU budget from frame 1,") {
		t.Errorf("warnings: %q", output.warnings)
	}
	if cpu := budgetOf(c, "cpu"); cpu.Used < 1 || cpu.Used > 2 || cpu.Refusal != "" {
		t.Errorf("PICO-8 skips every other draw, but got %+v", cpu)
	}

	c, output = bootCode(t, "function work() for i=1,30000 do sqrt(i) end end work() function _update() end")
	stepEmpty(c, 3)
	want(t, "warnings for a slow boot", len(output.warnings), 0)
}

func TestPeakMemoryOutlastsTheData(t *testing.T) {
	c, _ := bootCode(t, "k={} for i=1,10000 do k[i]={x=1,y=2} end k=nil function _update() end")
	if got := budgetOf(c, "memory").Used; got < 500 || got > 900 {
		t.Errorf("got a peak of %v KB for 830 KB of tables", got)
	}
}

func TestCartData(t *testing.T) {
	c, output := bootFault(t, "cartdata_fifth_id")
	want(t, "log", output.log, []string{"false ", "false ", "0 ", "true ", "1 ", "false ", "false "})
	wantFailure(t, c, "too many cartdata() slots")

	c, output = bootFault(t, "cartdata_long_id")
	want(t, "log", output.log, []string{""})
	wantFailure(t, c, "dset called before cartdata()")

	c, output = bootCode(t, `n=tonum(stat(6)) or 0 for i=1,5 do printh(cartdata("a"..n)) end cartdata("b"..n) if (n<4) run(n+1)`)
	want(t, "one id again, and new ones after run", strings.Join(output.log, ""), strings.Repeat("false", 25))
	wantFailure(t, c, "")
}

func TestMouseInStretchedModesAndWheel(t *testing.T) {
	c, _ := bootFault(t, "mouse_64")
	for mode, place := range map[int]string{0: "[31,41]", 1: "[15,41]", 2: "[31,20]", 3: "[15,20]", 7: "[31,41]"} {
		c.RAM[addrScreenMode] = byte(mode)
		c.Step(Input{Mouse: &Mouse{Point: image.Pt(31, 41), Wheel: -3}})
		want(t, fmt.Sprint("mode ", mode), valueOf(t, c, "{mx,my}", 1), place)
	}
	want(t, "wheel", valueOf(t, c, "stat(36)", 0), "-1")
	stepEmpty(c, 1)
	want(t, "wheel a frame later", valueOf(t, c, "stat(36)", 0), "0")
}
