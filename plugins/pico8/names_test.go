package pico8

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/lockstep"
)

// cartsWith writes carts, given as names and code, and returns the path of the first.
func cartsWith(t testing.TB, carts ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(carts); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, carts[i]), []byte("pico-8 cartridge\nversion 43\n__lua__\n"+carts[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, carts[0])
}

func openCarts(t testing.TB, carts ...string) lockstep.Game {
	game, err := bootAlone(cartsWith(t, carts...))
	if err != nil || game.Status().Error != nil {
		t.Fatal(err, game.Status().Error)
	}
	return game
}

const namedCart = `score,player,foes=0,{lives=3},{{hp=1}} local speed=2 -- scroe
echo=setmetatable({},{__index=function(_,k) return k end})
_ENV[chr(113,117,105,122)]=false
function later(...)
 won,player.shield,args=true,1,pack(...)
 for k in all(split"mana,stamina") do player[k]=0 player["max_"..k]=9 end
 local key="boss"..score _ENV[key]=1
 _ENV["flag_"..chr(97+score)]=1
 print("it's a score")
 load("next")
end
function _update() end`

func TestNames(t *testing.T) {
	game := openCarts(t, "a.p8", namedCart, "next.p8", "ending=1")
	for _, code := range []string{"cheat=1", "function arm() armed=1 end", "gone=1 gone=nil", "livs"} {
		if _, err := game.(lockstep.Editor).Edit(code); err != nil {
			t.Fatal(err)
		}
	}
	check := game.(lockstep.NameChecker).CheckNames
	for _, expression := range []string{
		"score>speed and player.lives==0", "foes.1.hp+foes[1].hp", "won and player.shield", "args.n", "ending",
		"player.mana", "player.max_stamina", "boss12", "flag_c", "player.i", "quiz", "echo.anything", "cheat or armed or gone",
		"btn(❎) or stat(1)>1 or mid(1,2,3) or _draw", `_ENV["anything"] or player["else"]=="text"`,
		"(function(own) for i,v in pairs(own) do local w=v return w,i end end)({mine=1}).mine", "score +",
	} {
		if err := check(expression); err != nil {
			t.Errorf("%s: %v", expression, err)
		}
	}
	for expression, nearest := range map[string]string{
		"scroe>9": "score", "scores": "score", "Score": "score", "player.livs==0": "lives", "plyer.lives": "player", "foes.1.hpp": "hp",
		"#foes>0 and foes[1].shild": "shield", "sped": "speed", "flor(score)": "flr", "player:latr()": "later", "chaet": "cheat",
	} {
		if err := check(expression); err == nil || !strings.Contains(err.Error(), "the nearest is "+nearest+".") {
			t.Errorf("%s: got %v, want %s offered", expression, err, nearest)
		}
	}
}

func TestAnyNameMayBeInACartThatIsChosenLater(t *testing.T) {
	for code, isOpen := range map[string]bool{
		`function f() load("level"..n) end`: true, `function load(slot) end load(1)`: false, `function f() disk.load(1) end`: false,
	} {
		if err := openCarts(t, "a.p8", code).(lockstep.NameChecker).CheckNames("boss_hp"); (err == nil) != isOpen {
			t.Errorf("%s: got %v", code, err)
		}
	}
}
