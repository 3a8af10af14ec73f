package web

import "testing"

var hidden = files{
	"index.html": `<!doctype html><p id="score"></p><script type="importmap">{"imports":{"rules":"./rules.js"}}</script><script src="old.js"></script>
<script type="module">import { level } from "rules"; const unused = { kept: true }; let speed = 7; setInterval(() => level, 100)</script>`,
	"rules.js": `export let level = 1, score = 5; let speed = 2; setInterval(() => level++, 1000)`,
	"old.js": `let lexical = 1; var plain = 2;
		class World { ticks = 0; pets = [new Pet("cat"), new Pet("dog")]; constructor() { requestAnimationFrame(() => this.loop()) }
			loop() { this.ticks++; requestAnimationFrame(() => this.loop()) } }
		class Pet { constructor(name) { this.name = name } }
		new World();
		function start() { let round = ++plain, fuel = 100; clearInterval(window.timer); window.timer = setInterval(() => (fuel -= round), 100) }
		start(); onkeydown = start;
		function makeDoor(isOpen) { addEventListener("click", () => isOpen) } makeDoor(true); makeDoor(false);
		setInterval(function () { this.beats++ }.bind({ beats: 0 }), 100);`,
}

func TestExpressionsSeeEverywhere(t *testing.T) {
	p := play(t, hidden)
	p.step(`"frames":60`)
	p.expect(`[lexical, plain, level, score, unused.kept, fuel, world.ticks, ticks, beats, $all(Pet).map((pet) => pet.name)]`, `[1,3,2,5,true,70,60,60,10,["cat","dog"]]`)
	p.call("read", "{}").has(`"lexical":1`, `"level":2`, `"fuel":70`, `"world":{"ticks":60,`, `"$in(\"rules.js\").speed":2`).lacks("start")
	p.refuses("read", `{"globals":["speed"]}`, `speed is ambiguous; use one of $in("index.html").speed (7), $in("rules.js").speed (2)`)
	p.refuses("read", `{"globals":["isOpen"]}`, `$in("makeDoor#1").isOpen (false), $in("makeDoor#2").isOpen (true)`)
	p.expect(`[$in("rules.js").speed, $in("makeDoor#2").isOpen]`, `[2,true]`)
	p.refuses("read", `{"globals":["fuol"]}`, "there is no variable fuol; did you mean fuel?")
	p.refuses("step", `{"until":"world.tikcs > 5"}`, "did you mean world.ticks?")
	p.refuses("read", `{"globals":["1 +"]}`, "SyntaxError")
}

func TestANameFollowsItsClosureWhenThatIsMadeAgain(t *testing.T) {
	p := play(t, hidden)
	p.call("play", `{"steps":[{"frames":12},{"keys":["r"]},{"frames":8}],"screenshot":false}`)
	p.call("trace", `{"watch":["fuel"]}`).has(`[{"frame":0,"values":{"fuel":100}},{"frame":6,"values":{"fuel":97}},{"frame":12,"values":{"fuel":94}},` +
		`{"frame":13,"values":{"fuel":100}},{"frame":18,"values":{"fuel":96}}]`)
}

func TestLookingNeverChangesTheRun(t *testing.T) {
	p := play(t, hidden)
	p.call("eval", `{"code":"window.lazy = { get value() { return ++lexical } }; void 0"}`)
	for _, expression := range []string{"fuel = 0", "level++", "start()", "world.pets.pop()", "lazy.value", "document.body.remove()"} {
		p.refuses("read", `{"globals":["`+expression+`"]}`, "it might change the game")
		p.refuses("step", `{"frames":3,"until":"`+expression+`"}`, "it might change the game")
	}
	p.refuses("read", `{"globals":["(() => { for (;;); })()"]}`, "it never ends")
	p.expect(`[fuel, level, lexical, world.pets.length, Math.random() < 1, document.querySelector("p").id]`, `[100,1,1,2,true,"score"]`)
}

func TestEdits(t *testing.T) {
	p := play(t, hidden)
	p.call("eval", `{"code":"fuel = 1000; level = 9; console.log('set'); return fuel + level"}`).has(`"values":[1009]`, `"log":["set"]`)
	p.call("eval", `{"code":"world.ticks = -1","keep":false}`).has(`"values":[-1]`)
	p.refuses("eval", `{"code":"fuel = 0; nothing()"}`, "there is no variable nothing")
	p.refuses("eval", `{"code":"fuel = = 0"}`, "SyntaxError")
	p.step(`"frames":12`)
	p.call("seek", `{"frame":6,"screenshot":false}`)
	p.expect("[fuel, level, world.ticks]", "[997,9,6]")
}

func TestErrors(t *testing.T) {
	p := play(t, files{
		"index.html":      `<script src="vendor/tools.js"></script><script src="game.js"></script>`,
		"vendor/tools.js": "function each(list, f) { inner(list, f) }\nfunction inner(list, f) { list.forEach(f) }",
		"game.js": `function hit(enemy) {
			const damage = 3;
			enemy.hp -= damage;
		}
		setTimeout(() => setInterval(() => each([null], hit), 50), 50);
		setTimeout(async () => { await 0; throw new RangeError("no level") }, 500);`})
	p.step(`"frames":60`).has(`"frame":6`, `"state":"error"`, `"message":"TypeError: Cannot read properties of null (reading 'hp')","file":"game.js","line":3,`+
		`"source":"enemy.hp -= damage;","stack":["hit (game.js:3)","… 2 calls in vendor/tools.js","anonymous (game.js:5)"]`)
	p.call("debug", `{"action":"stack"}`).has(`"locals":{"damage":3,"enemy":null}`)
	p.step(`"frames":60`).has(`"frame":30`, `"Unhandled rejection: RangeError: no level","file":"game.js","line":6`, `"errors_repeated":8`)
	p.step(`"frames":6`).has(`"state":"ready"`)

	p.write(files{"game.js": "let a;\nlet b = ;"})
	p.call("reset", "{}").has(`"state":"error"`, `"message":"SyntaxError: Unexpected token ';'","file":"game.js","line":2,"source":"let b = ;"`)
}

func TestAnEndlessLoopIsAnErrorWithItsLine(t *testing.T) {
	p := play(t, files{"game.js": "var tries = 0; const isFree = () => ++tries < 0;\nonkeydown = () => {\n  while (!isFree());\n}"})
	p.step(`"frames":2`)
	p.call("step", `{"keys":["a"]}`).has(`"frame":3`, `"state":"error"`, `the frame never ends`, `"file":"game.js","line":3`)
	p.expect("tries > 1000", "true")
	p.call("seek", `{"frame":2,"screenshot":false}`).has(`"state":"ready"`)
}
