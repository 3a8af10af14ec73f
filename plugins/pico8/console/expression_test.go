package console

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
)

func randomExpression(random *rand.Rand, depth int) string {
	pick := func(choices string) string {
		all := strings.Fields(choices)
		return all[random.IntN(len(all))]
	}
	if depth == 0 {
		return pick(`0 1 2 -3.5 32767 0x.0001 n own hidden list list.2 list[n] list[9].x text "text" "unheard" "7" nil true false ` +
			`child.x child.y odd odd.x twin absent _ENV.n flr`)
	}
	a, b := randomExpression(random, random.IntN(depth)), randomExpression(random, depth-1)
	switch random.IntN(5) {
	case 0:
		return pick(`- not # @ ~ % $`) + " " + b
	case 1:
		return pick(`flr mid max sqrt band peek peek2 mget fget sget rnd abs`) + "(" + [...]string{"", a, a + "," + b}[random.IntN(3)] + ")"
	default:
		return "(" + a + " " + pick(`+ - * / \ % ^ & | ^^ << >> >>> <<> >>< .. == != < <= > >= and or`) + " " + b + ")"
	}
}

func TestWhatIsWorkedOutIsWhatLuaGives(t *testing.T) {
	c, _ := bootCode(t, `n=2 list={5,{x=1},7} text="text" local hidden=9
local class={__index={y=4},__eq=function() return true end}
child,twin=setmetatable({x=3},class),setmetatable({},class)
odd=setmetatable({},{__index=function() return 6 end,__len=function() return 8 end,__add=max})
function _update() local own=1.5
n+=0 end`)
	random, workedOut := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 6000 {
		if i == 3000 {
			c.Arm(t.Context(), []Breakpoint{{At: "9"}}, Continue)
			stepEmpty(c, 1)
			want(t, "a local", valueOf(t, c, "own+1", 0), "2.5")
		}
		text, before := "("+randomExpression(random, 1+i%3)+")", c.CPU()
		value, ok := c.workOut(text)
		if !ok {
			continue
		}
		workedOut++
		want(t, "the load after "+text, c.CPU(), before)
		got := encode(c.vm, value, 1)
		c.aside(func() {
			values, err := c.vm.Eval(cart.FromUTF8(text), true)
			if err != nil || string(encode(c.vm, values[0], 1)) != string(got) {
				t.Errorf("%s was worked out as %s, and Lua gives %v, %v", text, got, values, err)
			}
		})
	}
	if workedOut < 1000 {
		t.Errorf("only %d were worked out", workedOut)
	}
}

func TestAWatchFollowsItsPathThroughMetatables(t *testing.T) {
	c, _ := bootCode(t, `class={__index={x=1}} a=setmetatable({},class) other={x=0} proxy=setmetatable({},{__newindex=a})
function _update()
 other.x=9
 class.__index.x=2
 class.__index={x=3}
 proxy.x=4
 a={x=5}
end`)
	var seen []string
	if _, err := c.WatchPath(t.Context(), "a.x", func(w Write) { seen = append(seen, fmt.Sprint(w.Place().Line, ":", string(w.New))) }); err != nil {
		t.Fatal(err)
	}
	stepEmpty(c, 1)
	want(t, "the writes", strings.Join(seen, " "), "7:2 8:3 9:4 10:5")
}
