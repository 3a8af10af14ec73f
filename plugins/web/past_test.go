package web

import (
	"strings"
	"testing"
)

var arena = files{
	"index.html": `<!doctype html><body style="margin:0"><canvas width=160 height=100 style="width:320px"></canvas>
<div id=hud style="position:absolute;top:0;left:200px;pointer-events:none;background:#00f">0</div><script src="game.js"></script>`,
	"game.js": `(function () {
  let coins = 0, hero = { hp: 3 }, frame = 0;
  const bag = [], pen = document.querySelector("canvas").getContext("2d");
  function other() { let coins = 9; coins++; return { hp: coins } }
  function hurt(who, amount) {
    const left = who.hp - amount;
    who.hp = left;
  }
  function update() {
    if (++frame % 10 === 0) coins += 2;
    if (frame === 15) hurt(hero, 1);
    if (frame === 25) hero = { hp: 7 };
    if (frame === 26) bag.push("key");
    if (frame === 27) hud.textContent = "won";
    hurt(other(), 1);
    pen.fillStyle = "#fff"; pen.fillRect(0, 0, 160, 100);
    pen.fillStyle = "#f00"; pen.fillRect(frame, 50, 5, 5);
    if (frame < 0) never();
    requestAnimationFrame(update);
  }
  function never() {
    coins = -1;
  }
  requestAnimationFrame(update);
})()`}

func TestWhy(t *testing.T) {
	p := play(t, arena)
	p.step(`"frames":30`)
	p.expectWrites(`"value":"coins"`, "30 game.js:10 4>6, 20 game.js:10 2>4, 10 game.js:10 0>2, 0 game.js:2 null>0")
	p.expectWrites(`"value":"hero.hp"`, "25 game.js:12 2>7, 15 game.js:7 3>2, 0 game.js:2 null>3")
	p.expectWrites(`"value":"bag.length","limit":1`, "26 game.js:13 0>1")
	p.expectWrites(`"pixel":[62,102],"limit":2`, `30 game.js:17 "#ffffff">"#ff0000", 30 game.js:16 "#ff0000">"#ffffff"`)
	p.expectWrites(`"pixel":[202,2],"limit":1`, `27 game.js:14 "0">"won"`)
	p.call("eval", `{"code":"hero.hp = 50"}`)
	p.call("why", `{"value":"hero.hp","limit":1}`).has(`"edit":"hero.hp = 50"`)
	p.refuses("why", `{"value":"coinz"}`, "did you mean coins?")
	p.refuses("why", `{"value":"a + b"}`, "is no path")
	p.refuses("why", `{"pixel":[400,0]}`, "outside the picture")
}

func TestWhyAPixelInWebGL(t *testing.T) {
	p := play(t, files{"game.js": `const gl = document.body.appendChild(document.createElement("canvas")).getContext("webgl");
		function paint(x, ...color) { gl.enable(gl.SCISSOR_TEST); gl.scissor(x, 0, 10, 150); gl.clearColor(...color, 1); gl.clear(gl.COLOR_BUFFER_BIT) }
		setTimeout(() => paint(0, 1, 0, 0), 20);
		setTimeout(() => paint(20, 0, 1, 0), 50);`})
	p.step(`"frames":2`)
	p.expectPixel(5, 5, "#ff0000")
	p.step(`"frames":3`)
	p.expectPixel(5, 5, "#ffffff") // the buffer is not preserved
	p.call("why", `{"pixel":[25,5],"limit":1}`).has(`"frame":3`, `"new":"#00ff00","call":"clear(16384)"`, "game.js:4")
}

func TestDebug(t *testing.T) {
	p := play(t, arena)
	debug := func(arguments string) result { t.Helper(); return p.call("debug", "{%s}", arguments) }
	debug(`"action":"break","at":"hurt","when":"who === hero"`)
	p.step(`"frames":60`).has(`"frame":15`, `"state":"break"`, `"line":6`, `"locals":{"amount":1,"left":null,"who":{"hp":3}}`, `"stack":["hurt (game.js:6)","update (game.js:11)"]`)
	p.expect("[who.hp, amount, coins]", "[3,1,2]")
	p.expectPixel(30, 102, "#ff0000")
	debug(`"action":"next"`).has(`"line":7`, `"left":2`)
	p.call("why", `{"value":"who.hp"}`).has(`"path":"hero.hp"`).lacks(`"frame":15`)
	p.call("eval", `{"code":"left + 40"}`).has(`"values":[42]`)
	debug(`"action":"out"`).has(`"stack":["update (game.js:12)"]`)
	debug(`"action":"clear"`)
	debug(`"action":"break","at":"game.js:15"`)
	debug(`"action":"continue"`).has(`"frame":15`, `"line":15`)
	debug(`"action":"into"`).has(`"stack":["other (game.js:4)","update (game.js:15)"]`)
	debug(`"action":"clear"`)
	debug(`"action":"continue"`).has(`"frame":15`, `"state":"ready"`)
	debug(`"action":"next"`).has(`"frame":16`, `"line":10`)

	debug(`"action":"break","on_write":"coins"`)
	debug(`"action":"break","on_write":"hero.hp"`)
	p.step(`"frames":60`).has(`"frame":20`, `"reason":"write to coins"`, `"coins":4`)
	p.step(`"frames":60`).has(`"frame":25`, `"reason":"write to hero.hp"`)
	p.refuses("debug", `{"action":"break","at":"gane.js:3"}`, "game.js")
	p.refuses("debug", `{"action":"break","at":"game.js:300"}`, "has no code at line 300")
	p.refuses("debug", `{"action":"break","at":"heal"}`, `no function "heal"`)
	p.call("seek", `{"frame":24,"screenshot":false}`)
	p.expect("[coins, hero.hp]", "[4,2]")
}

func TestABreakInAnInputHandlerLosesNoInput(t *testing.T) {
	p := play(t, files{"game.js": "var keys = [];\nonkeydown = (event) => {\n  keys.push(event.key);\n}"})
	p.call("debug", `{"action":"break","at":"3","when":"event.key === 'a'"}`)
	p.step(`"keys":["a","b"]`).has(`"state":"break"`)
	p.call("debug", `{"action":"continue"}`).has(`"frame":1`, `"state":"ready"`)
	p.expect("keys", `["a","b"]`)
}

func TestProfile(t *testing.T) {
	p := play(t, files{"game.js": `function slow() {
  let sum = 0;
  for (let i = 0; i < 3e6; i++) sum += Math.sqrt(i);
  return sum;
}
function unused() {
  return "never";
}
setInterval(() => {
  if (slow() < 0)
    unused();
}, 100)`})
	p.step(`"frames":30`)
	p.call("profile", "{}").has(`"frames":30`, `"functions":[{"name":"slow","file":"game.js","line":1,"calls":5,`, `"lines":[{"file":"game.js","line":3,`, `"never_run":{"game.js":"7, 11"}`)
}

func TestTheDemosBugIsFoundFixedAndKeptAsATest(t *testing.T) {
	game := files{}
	for _, name := range []string{"index.html", "game.js", "draw.js"} {
		text, _ := demo.ReadFile("demo/" + name)
		game[name] = string(text)
	}
	p := newPlayer(t, game)
	for _, path := range []string{"demo", "."} {
		p.call("boot", `{"path":%q,"seed":1,"screenshot":false}`, path)
		p.step(`"buttons":["right"],"frames":60,"watch":["player.lives"]`).has(`"player.lives":0`)
	}
	p.expectWrites(`"value":"player.lives","limit":3`, "59 game.js:30 1>0, 58 game.js:30 2>1, 57 game.js:30 3>2")
	p.write(files{"game.js": strings.Replace(game["game.js"], "if (isOnThorn)", "if (isOnThorn && player.safeFor === 0)", 1)})
	p.call("reload", `{"screenshot":false}`).has(`"diverged_at":58`, `{"what":"player.lives","before":1,"after":2}`)
	p.call("save", `{"path":"thorn.replay.json","expect":["player.lives"]}`).has(`"player.lives":2`)
	p.call("boot", `{"path":"thorn.replay.json","screenshot":false}`).has(`"frame":60`, `"differences":[]`)
}

func TestSearch(t *testing.T) {
	p := play(t, files{"game.js": `let room = 0;
		onkeydown = ({ key }) => {
			if (key === "ArrowUp" && room === 0) room = 1;
			else if (key === " " && room === 1) room.door.open();
		}`})
	p.call("explore", `{"seconds":60,"screenshot":false}`).has(`"found":true`, `"file":"game.js","line":4`)
}
