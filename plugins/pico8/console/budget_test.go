package console

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

// heavyValues sets up the values that make a function work hardest.
const heavyValues = `
function rep(s,n) for i=1,n do s..=s end return s end
text,digits,codes,notes=rep("ab,",15),rep("1",17),rep("\^c1\^o1ff\^p\#2\*zx\n",10),"\a"..rep("c",15)
twin=text.."!"
list,set,holes,long,deep={},{},{},{},{}
for i=1,30000 do list[i],set[i/4+.1],holes[i]=i,i,i end
for i=1,29999 do holes[i]=nil end
for i=1,16000 do set[-i]=1 long[i]={} end
for i=1,98 do deep=setmetatable({},{__index=deep,__newindex=deep}) end
sparse=setmetatable({},{__len=function() return 32000 end})
function dive(n) if (n>0) dive(n-1) else while (true) yield()
end
co=cocreate(dive) coresume(co,9000)
cartdata"heavy" memset(0,0x77,0x3000) poke(0x3100,0,1,2,3)
function _update() end`

var heavyArguments = [][]string{
	strings.Fields("0 0 0 1 64 127 128 32767 -32768 30000 0x.0001 nil"),
	strings.Fields("text digits codes notes list set holes sparse co dive"),
}

var heavyStates = []string{"", "", "fillp(0x5a5a.6)", "poke(0x5f54,0x60)", "poke(0x5f34,3) pal(7,3)", "poke(0x5f56,0x80,1) poke(0x5f36,8)"}

var heavyStatements = []string{
	"x=text<twin", "x=text..twin", "x=digits+0", "x=text[digits]", "x=deep.x", "x=deep[1]", "deep.x=nil", "x=#holes", "x=1.5^1.5", "x=1.0001^32000",
	"x={unpack(list)}", "for k in pairs(holes) do end", "for v in all(holes) do end", "for i=digits,digits do end", "x=stat(0)", "x=stat(12)",
	"coresume(cocreate(assert),false,text)", "coresume(cocreate(function() return #nil end))", "select('#',peek(0,32767))", "poke(0x8000,unpack(list))",
	"printh(1,text)", "printh(text,'@clip') x=stat(4)", "music(0,1,7) sfx(1)", "del(long,add(long,{}))", "deli(list,1) add(list,1,1)", "x=chr(unpack(list))",
}

// BenchmarkBudget reports the most time that a unit of the instruction budget bought in an endless
// loop, over heavy calls of every built-in function. Work that is not charged shows as a large figure.
func BenchmarkBudget(b *testing.B) {
	c, _ := bootCode(b, "function _update() end")
	c.vm.MemoryLimit, c.vm.OnInterrupt = 64<<20, nil
	if _, err := c.Edit(heavyValues); err != nil {
		b.Fatal(err)
	}
	blank, _ := bootCode(b, "")
	statements, random := slices.Clone(heavyStatements), rand.New(rand.NewPCG(1, 1))
	for _, name := range slices.Sorted(maps.Keys(globalsOf(blank))) {
		for range 40 {
			args := make([]string, 1+random.IntN(9))
			for i := range args {
				kind := heavyArguments[random.IntN(2+2*i)/(1+2*i)]
				args[i] = kind[random.IntN(len(kind))]
			}
			statements = append(statements, fmt.Sprintf("%s %s(%s)", heavyStates[random.IntN(len(heavyStates))], name, strings.Join(args, ",")))
		}
	}
	const suspect = 25 // five times what a unit should take
	var worst float64
	for b.Loop() {
		for _, statement := range statements {
			cost := math.Inf(1)
			for try := 0; try < 3 && cost > suspect; try++ { // the machine may have been busy
				cost = min(cost, nanosecondsPerUnit(c, statement))
			}
			if worst = max(worst, cost); cost > suspect {
				b.Logf("%.0f ns: %s", cost, statement)
			}
		}
	}
	b.ReportMetric(worst, "worst-ns/unit")
}

// nanosecondsPerUnit is 0 for a statement that fails, and so cannot loop.
func nanosecondsPerUnit(c *Console, statement string) (cost float64) {
	const budget = 40_000
	c.aside(func() {
		if _, err := c.vm.Eval([]byte("function _update() while true do "+statement+" end end"), false); err != nil {
			panic(err)
		}
		c.vm.Budget = budget
		began := time.Now()
		if c.vm.Run() == lua.Failed && strings.Contains(c.vm.Failure().Message, "no flip after") {
			cost = float64(time.Since(began)) / float64(budget-c.vm.Unspent())
		}
	})
	return cost
}

func globalsOf(c *Console) map[string]lua.Type {
	globals := map[string]lua.Type{}
	environment, _ := c.vm.Lookup("_ENV")
	for name, value := range c.vm.Entries(environment) {
		globals[string(c.vm.Bytes(name))] = value.Type()
	}
	return globals
}
