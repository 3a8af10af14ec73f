package lua

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/fixed"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// The language itself is tested against PICO-8's own answers, by the probes of package console.

func boot(code string) (*VM, error) {
	chunk, err := Compile(syntax.Source{Text: []byte(code)})
	if err != nil {
		return nil, err
	}
	vm := New(Library{
		Globals: map[string]Native{"flip": Args.Suspend},
		Peek:    func(int, int) fixed.Num { return 0 },
	})
	vm.Boot(chunk)
	return vm, nil
}

func mustBoot(t testing.TB, code string) *VM {
	t.Helper()
	vm, err := boot(code)
	if err != nil {
		t.Fatal(err)
	}
	return vm
}

func TestLongCodeNeedsFewRegisters(t *testing.T) {
	for name, code := range map[string]string{
		"a sum":         "x=1 assert(x" + strings.Repeat("+x", 4999) + "==5000)",
		"a condition":   "x=1 assert(x" + strings.Repeat(" and x", 5000) + ")",
		"method calls":  "o={n=0,f=function(o) o.n+=1 return o end} assert(o" + strings.Repeat(":f()", 5000) + ".n==5000)",
		"a constructor": "assert(#{" + strings.Repeat("1,", 5000) + "}==5000)",
		"file locals":   strings.Repeat("local a=1 ", 200) + "assert(max(" + strings.Repeat("a,", 200) + "a)==1)",
		"open lists":    "t={} for i=1,9000 do t[i]=i end assert(#{unpack(t)}==9000 and select(-1,unpack(t))==9000)",
	} {
		if vm := mustBoot(t, code); vm.Run() != Ended {
			t.Errorf("%s: %v", name, vm.Failure())
		}
	}
}

func TestTooManyRegistersIsASyntaxError(t *testing.T) {
	for _, code := range []string{
		"f(" + strings.Repeat("1,", 300) + "1)",
		"do " + strings.Repeat("local a ", 200) + "f(" + strings.Repeat("1,", 50) + "1) end",
		strings.Repeat("a,", 254) + "a=f()",
	} {
		if _, err := boot(code); err == nil || !strings.Contains(err.Error(), "too complex") {
			t.Errorf("%.20s: %v", code, err)
		}
	}
}

func TestGarbageIsCollected(t *testing.T) {
	vm := mustBoot(t, `for i=1,30000 do
 local t,n={i,s="a"..i},0
 t.self,t.f=t,cocreate(function() n+=1 yield(t) end)
 coresume(t.f)
end`)
	if vm.Run() != Ended || vm.size() > 4*leastAllowance {
		t.Errorf("the heap holds %d bytes; failure: %v", vm.size(), vm.Failure())
	}
}

func TestSteadyFramesDoNotAllocate(t *testing.T) {
	vm := mustBoot(t, `c=cocreate(function() while true do yield{} end end)
while true do
 local t=split"1,2,a"
 for i=1,50 do add(t,{x=i.."",f=function() return i end}) end
 for k,v in pairs(t) do coresume(c,tostr(k)) end
 foreach(t,function(v) del(t,v) end)
 flip()
end`)
	for range 200 {
		vm.Run()
	}
	if allocations := testing.AllocsPerRun(200, func() { vm.Run() }); allocations != 0 || vm.Status() != Suspended {
		t.Errorf("%v allocations a frame; failure: %v", allocations, vm.Failure())
	}
}

// No text may panic or hang the compiler or the machine.
func FuzzRun(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/probes/[la]*_*.p8")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			f.Add("function p() end function e(f) coresume(cocreate(f)) end " + line)
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		vm, err := boot(code)
		if _, ok := errors.AsType[*syntax.Error](err); ok {
			return
		}
		vm.Budget, vm.CollectAlways, vm.MemoryLimit = 3000, true, 1<<18
		var snapshot Snapshot
		for range 3 {
			if vm.Run() == Failed && vm.Failure().Message == "" && !strings.Contains(code, "assert") {
				t.Error("it failed without a message")
			}
			vm.Save(&snapshot)
			_, _ = vm.Eval([]byte(code), false)
			vm.Restore(&snapshot)
		}
	})
}
