package lua

import (
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

func TestAComparisonLeavesNoProbeBehind(t *testing.T) {
	chunk, err := Compile(syntax.Source{Text: []byte("t={} for i=1,2000 do t[i]=i end while 1 do flip() t[1]+=1 end")})
	if err != nil {
		t.Fatal(err)
	}
	var vms [2]*VM
	for side := range vms {
		vms[side] = New(Library{Globals: map[string]Native{"flip": Args.Suspend}})
		vms[side].Boot(chunk)
	}
	for frame := range 20 {
		vms[0].Run()
		vms[1].Run()
		for difference := range Differences(vms[0], vms[1]) {
			t.Fatal(difference)
		}
		if c := vms[0].comparison; frame > 0 && c.work > 10 {
			t.Fatalf("frame %d has one store, and %d entries were compared", frame, c.work)
		}
	}
	for range 20 {
		vms[1].Run()
	}
	if len(vms[1].probes) > 0 {
		t.Error("the machine is still probed")
	}
}
