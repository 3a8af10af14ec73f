package web

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func needTime(t *testing.T) {
	if os.Getenv("PLAYHEAD_LONG_TESTS") == "" {
		t.Skip("a search in a browser is slow; set PLAYHEAD_LONG_TESTS=1 to run it")
	}
}

func TestStuckFindsAOneWayDoorAndNothingOnceItIsMended(t *testing.T) {
	needTime(t)
	game, err := os.ReadFile("../../testdata/softlocks/door/index.html")
	need(t, err)
	const ask = `{"question":"stuck","goal":"won","buttons":["left","right","up","down"],"seconds":900}`
	p := play(t, files{"index.html": string(game)})
	found := p.call("survey", ask).has(`"stuck":[{`, `"proven":false`).lacks("incomplete")
	var traps []struct{ Steps json.RawMessage }
	if err := json.Unmarshal([]byte(found.field("stuck")), &traps); err != nil {
		t.Fatal(err)
	}
	for _, trap := range traps {
		p.booted(".")
		p.call("play", `{"steps":%s,"screenshot":false}`, trap.Steps)
		p.expect("player.y >= 48 && player.x < 64", "true")
	}
	p.write(files{"index.html": strings.Replace(string(game), "##v####", "##.####", 1)})
	p.booted(".")
	p.call("survey", ask).has(`"stuck":[]`).lacks("incomplete")
}

func TestAHuntFindsACrashThatTakesAClickAndAKey(t *testing.T) {
	needTime(t)
	p := play(t, files{"game.js": `let isStarted = false;
onclick = () => (isStarted = true);
onkeydown = ({ key }) => isStarted && key === " " && missing();`})
	p.call("explore", `{"seconds":300,"screenshot":false}`).has(`"found":true`, `missing is not defined","file":"game.js","line":3`)
}
