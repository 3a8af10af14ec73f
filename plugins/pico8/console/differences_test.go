package console

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// world has enough data for its stores to be journalled, and its list to be tallied.
const world = `list,box,n={},{},0 local own={}
for i=1,600 do add(list,{x=i}) end
proxy=setmetatable({},{__newindex=box})
counted=setmetatable({1,2,3},{__len=function() return 2 end})
`

// stores has each way to change a table. Where two carts differ, it is in the number.
var stores = []string{
	"list[7]={x=%d}", "list.name=%d", "list.name=nil --%d", "list[%d]=nil", "add(list,{x=%d})", "add(list,{},%d)", "add(list,nil,%d)",
	"deli(list,%d)", "for i=1,%d do deli(list) end", "del(list,list[%d])", "rawset(list,'raw',%d)", "rawset(box,%d,true)",
	"proxy.y=%d", "box[%d]='a'..n", "box.deep=box.deep or {{}} box.deep[1].v=%d", "own.v=%d", "own={%d}", "g=%d", "_ENV[%d]=1",
	"box.shared=list[%d]", "if(box.shared)box.shared.x=%d", "local o=deli(list,1) if(o)o.x=%d", "add(counted,%d)",
	"for i=1,9000 do local junk={%d} end", "for i=1,3000 do box.hot=%d end", "coresume(cocreate(function() box.co=%d end))",
	"setmetatable({},{__newindex=list})[900+%d]=1", "list,box.old=box.old or {%d},list",
}

// scripted returns two carts that make some stores, one to a frame.
func scripted(rt *rapid.T) (before, after string, frames int) {
	frames = rapid.IntRange(1, 25).Draw(rt, "frames")
	codes := [2]string{world + "function _update() n+=1\n", world + "function _update() n+=1\n"}
	for frame := 1; frame <= frames; frame++ {
		store := rapid.SampledFrom(stores).Draw(rt, "store")
		for side, number := range [2]int{1, 1 + rapid.IntRange(0, 5).Draw(rt, "slip")/5} {
			codes[side] += fmt.Sprintf("if n==%d then\n"+store+"\nend\n", frame, number)
		}
	}
	return codes[0] + "end", codes[1] + "end", frames
}

func TestComparingEachFrameFindsWhatComparingAfreshDoes(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		one, other, frames := scripted(rt)
		var running, fresh [2]*Console
		for side, code := range []string{one, other} {
			running[side], _ = bootCode(t, code)
			fresh[side], _ = bootCode(t, code)
		}
		var snapshot Snapshot
		for frame := range frames + 1 {
			for side, c := range running {
				c.Save(&snapshot)
				fresh[side].Restore(&snapshot)
			}
			got, want := Differences(running[0], running[1], 5), Differences(fresh[0], fresh[1], 5)
			if fmt.Sprint(got) != fmt.Sprint(want) {
				rt.Fatalf("frame %d: got %s, want %s", frame, got, want)
			}
			stepEmpty(running[0], 1)
			stepEmpty(running[1], 1)
		}
	})
}

func TestDifferencesSeeATableThatIsNoLongerShared(t *testing.T) {
	shared, _ := bootCode(t, "local a={v=1} local b=a")
	apart, _ := bootCode(t, "local a={v=1} local b={v=2}")
	want(t, "differences", fmt.Sprintf("%s", Differences(shared, apart, 5)), "[{b.v 1 2}]")
}

func TestComparingMissesNothingThatHappensUnasked(t *testing.T) {
	const code = world + "function _update() n+=1 if(n==%d)list[9].x=0\nend"
	for _, unasked := range []int{1, 30} {
		before, _ := bootCode(t, fmt.Sprintf(code, -1))
		after, _ := bootCode(t, fmt.Sprintf(code, unasked))
		want(t, "at first", len(Differences(before, after, 5)), 0)
		stepEmpty(before, unasked)
		stepEmpty(after, unasked)
		want(t, "later", fmt.Sprintf("%s", Differences(before, after, 5)), "[{list.9.x 9 0}]")
	}
}

func TestTheWritesToALongListCountItsEntries(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		code, _, frames := scripted(rt)
		c, _ := bootCode(t, strings.ReplaceAll(code, "\nend\n", "\nlist=list end\n"))
		writes := 0
		if _, err := c.WatchPath(t.Context(), "list", func(w Write) {
			list, _ := c.vm.Follow(lua.Path{"list"})
			if writes++; string(w.New) != string(encode(c.vm, list, 0)) {
				rt.Fatalf("got %s, want %s", w.New, encode(c.vm, list, 0))
			}
		}); err != nil {
			rt.Fatal(err)
		}
		if stepEmpty(c, frames); c.State() == Ready && writes < frames {
			rt.Fatalf("%d writes in %d frames", writes, frames)
		}
	})
}
