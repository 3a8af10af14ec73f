package web

import "testing"

const listening = `var seen = []; const listen = (types, words) => types.split(" ").forEach((type) =>
	addEventListener(type, (event) => seen.push((event.isTrusted ? "" : "untrusted ") + type + " " + words(event))));
`

func TestKeysAndText(t *testing.T) {
	p := play(t, files{"index.html": `<input id=box><script>` + listening + `listen("keydown keyup", (e) => [e.key, e.code, e.keyCode])</script>`})
	p.step(`"buttons":["left"],"frames":5`)
	p.step(`"keys":["left","a","shift"]`)
	p.step(`"frames":1`)
	p.expect("seen", `["keydown ArrowLeft,ArrowLeft,37","keydown Shift,ShiftLeft,16","keydown A,KeyA,65",`+
		`"keyup A,KeyA,65","keyup Shift,ShiftLeft,16","keyup ArrowLeft,ArrowLeft,37"]`)
	p.step(`"mouse":{"on":"#box","buttons":1}`)
	p.step(`"text":"Hi é!","frames":3`)
	p.expect("box.value", `"Hi é!"`)
	p.refuses("step", `{"keys":["jump"]}`, `there is no key "jump"`)
}

func TestTheMouse(t *testing.T) {
	p := play(t, files{"index.html": `<body style="margin:0"><button onclick="this.remove(); document.body.requestPointerLock()">New <b>game</b></button><script>` +
		listening + `listen("mousemove mousedown click wheel", (e) => [e.clientX, e.clientY, e.buttons, e.movementX, e.deltaY ?? ""])</script>`})
	p.step(`"mouse":{"x":200,"y":100,"buttons":1},"frames":2`)
	p.step(`"mouse":{"wheel":1},"frames":2`)
	p.step(`"mouse":{"x":210,"y":100}`)
	p.expect("seen", `["mousemove 200,100,0,0,","mousedown 200,100,1,0,","click 200,100,0,0,","wheel 200,100,0,0,-100","wheel 200,100,0,0,-100","mousemove 210,100,0,10,"]`)
	p.refuses("step", `{"mouse":{"on":"Quit"}}`, `nothing on screen has the selector or the label "Quit"`)
	p.step(`"mouse":{"on":"new game","buttons":1},"frames":2`)
	p.step(`"frames":1`)
	p.call("eval", `{"code":"seen = []; document.body.style.height = '100vh'"}`)
	p.step(`"mouse":{"dx":500},"frames":2`)
	p.expect(`[document.pointerLockElement.localName, seen.map((line) => line.split(",")[3])]`, `["body",["500","500"]]`)
}

func TestTouchesAndTheGamepad(t *testing.T) {
	p := play(t, files{"game.js": listening + `document.body.style.height = "100vh";
		listen("touchstart touchmove touchend", (e) => [...e.touches].map((t) => t.clientX)); listen("click", (e) => e.clientX); listen("gamepadconnected", (e) => e.gamepad.index)`})
	p.step(`"touches":[{"x":10,"y":10}]`)
	p.step(`"touches":[{"x":90,"y":10},{"x":200,"y":10}]`)
	p.step(`"frames":1`)
	p.step(`"touches":[{"x":30,"y":30}]`)
	p.step(`"buttons":["pad_b"],"axes":[0.5,-1]`)
	p.expect("seen", `["touchstart 10","touchmove 90","touchstart 90,200","touchend 200","touchend ","touchstart 30","touchend ","click 30","untrusted gamepadconnected 0"]`)
	p.expect("[navigator.getGamepads()[0].buttons[1].pressed, navigator.getGamepads()[0].axes]", `[true,[0.5,-1,0,0]]`)
}

func TestAPilotsInputsAreKept(t *testing.T) {
	p := play(t, files{"game.js": `(() => {
		let x = 0, speed = 0;
		const isPast = (mark) => x > mark;
		onkeydown = ({ key }) => (speed = key === "ArrowRight" ? 1 : -1);
		setInterval(() => (x += speed * (isPast(1e9) ? 0 : 1)), 1000 / 60 | 0) })()`})
	p.step(`"pilot":"x < 20 ? 'right' : 'left'","frames":100,"until":"x === 20"`).has(`"reached":true`, `"frame":20`)
	p.step(`"pilot":"({keys: [isPast(5) ? 'left' : 'right']})","frames":100,"until":"!isPast(9)"`).has(`"frame":30`)
	p.call("seek", `{"frame":25,"screenshot":false}`)
	p.expect("x", "14")
	p.refuses("step", `{"pilot":"speed = 2"}`, "it might change the game")
	p.refuses("step", `{"pilot":"['fly']"}`, `there is no button "fly"`)
}

func TestWhatSlidesUnderAStillMouseIsEnteredInThatFrame(t *testing.T) {
	p := play(t, files{"index.html": `<!doctype html><body style="margin:0">
<div id="box" style="width: 50px; height: 50px; transform: translateX(100px)"></div><p id="note"></p>
<script>let n = 0, entered = [];
box.onmouseenter = () => entered.push(n);
(function frame() {
  if (++n === 10) box.style.transform = "translateX(0)";
  if (n === 15) note.textContent = "laid out again";
  requestAnimationFrame(frame);
})()</script>`})
	p.step(`"mouse":{"x":10,"y":10},"frames":5`)
	p.call("step", `{"frames":20}`)
	p.step(`"frames":1`)
	p.expect("entered", "[10]")
}
