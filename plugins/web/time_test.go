package web

import (
	"encoding/binary"
	"strings"
	"testing"
	"time"
)

// logging starts a game that notes what happens, with its frame.
const logging = `var seen = []; const see = (what) => seen.push(Math.round(performance.now() * 0.06) + " " + what);
`

func TestClocksMoveOnlyWhenStepped(t *testing.T) {
	p := play(t, files{"game.js": logging + `
		var frames = 0, ticks = 0, born = Date.now(), stamp;
		requestAnimationFrame(function loop(time) { frames++; stamp = time; requestAnimationFrame(loop) });
		setInterval(() => ticks++, 100);
		setTimeout(see, 500, "timer");
		clearTimeout(setTimeout(see, 10, "cancelled"));
		setTimeout("see('text')", 50);
		(function again() { window.spins = (window.spins ?? 0) + 1; setTimeout(again) })();
		setTimeout(() => { for (const end = Date.now() + 5; Date.now() < end; ); see("waited") }, 600);
		var Map = 1, Set = 2, Promise = 3; Object.prototype.extra = 1;`})
	p.step(`"frames":60`).has(`"state":"ready"`)
	time.Sleep(50 * time.Millisecond)
	p.expect(`[frames, ticks, stamp, Date.now() - born, +new Date - born, spins > 200 && spins < 300]`, `[60,10,1000,1000,1000,true]`)
	p.expect("seen", `["3 text","30 timer","36 waited"]`)
}

func TestTheSeedDecidesAllRandomNumbers(t *testing.T) {
	p := newPlayer(t, files{"index.html": `<script>console.log(Math.random(), crypto.getRandomValues(new Uint8Array(4)), crypto.randomUUID(), Date.now())</script>`})
	logs := []string{}
	for _, seed := range []int{1, 2, 1} {
		logs = append(logs, p.call("boot", `{"path":".","seed":%d,"screenshot":false}`, seed).field("log"))
	}
	if logs[0] != logs[2] || logs[0] == logs[1] {
		t.Errorf("the seeds 1, 2 and 1 gave %q", logs)
	}
}

// silence is a WAV file of half a second.
var silence = func() string {
	const rate = 8000
	file, _ := binary.Append([]byte("RIFF"), binary.LittleEndian, uint32(36+rate/2))
	file, _ = binary.Append(append(file, "WAVEfmt "...), binary.LittleEndian, []uint32{16, 1<<16 | 1, rate, rate, 8<<16 | 1})
	file, _ = binary.Append(append(file, "data"...), binary.LittleEndian, uint32(rate/2))
	return string(file) + strings.Repeat("\x80", rate/2)
}()

func TestLoadsLandInTheirFrameAndInOrder(t *testing.T) {
	p := play(t, files{"big.txt": strings.Repeat("x", 4<<20), "dot.png": redDot, "beep.wav": silence, "late.js": `see("script")`,
		"module.js": `await fetch("dot.png"); export const answer = 42`, "game.js": logging + `
		setTimeout(() => {
			fetch("big.txt").then((answer) => (see("fetch"), answer.text())).then((text) => see(text.length));
			const image = new Image(); image.onload = () => see("image " + image.width); image.src = "dot.png";
			const missing = new Image(); missing.onerror = () => see("no image"); missing.src = "none.png";
			const request = new XMLHttpRequest(); request.open("GET", "dot.png"); request.onload = () => see("xhr " + request.status); request.send();
			new Audio("beep.wav").oncanplaythrough = () => see("audio");
		}, 50);
		setTimeout(() => document.body.append(Object.assign(document.createElement("script"), { src: "late.js" })), 100);
		setTimeout(() => import("./module.js").then(({ answer }) => see(answer)), 150);
		setTimeout(() => WebAssembly.instantiate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(() => see("wasm")), 200);
		setTimeout(() => {
			const opening = indexedDB.open("saves");
			opening.onupgradeneeded = () => opening.result.createObjectStore("slots");
			opening.onsuccess = () => (opening.result.transaction("slots", "readwrite").objectStore("slots").put(1, "a").onsuccess = () => see("stored"));
		}, 250);
		setTimeout(() => { onmessage = ({ data }) => see(data); postMessage("posted"); const { port1, port2 } = new MessageChannel(); port1.onmessage = onmessage; port2.postMessage("port") }, 300);
		onload = () => see("load");`})
	p.step(`"frames":20`).has(`"log":["failed to load none.png: 404 Not Found"]`, `"state":"ready"`)
	p.expect("seen", `["0 load","3 fetch","3 image 1","3 no image","3 xhr 200","3 audio","3 4194304","6 script","9 42","12 wasm","15 stored","18 port","18 posted"]`)
}

func TestAnimationsFollowTheFrames(t *testing.T) {
	p := play(t, files{"index.html": `<!doctype html><style>
		body { margin: 0; background: #fff } div { position: absolute; width: 10px; height: 10px; background: #000; left: 0 }
		#a { animation: slide 1s linear forwards } @keyframes slide { to { transform: translateX(200px) } }
		#b { top: 20px; transition: left 0.5s linear } #c { top: 40px }
		</style><div id=a></div><div id=b></div><div id=c></div><script>` + logging + `
		for (const type of ["animationstart", "animationend", "transitionend"]) addEventListener(type, () => see(type));
		setTimeout(() => (b.style.left = "100px"), 100);
		c.animate({ left: "50px" }, 250).onfinish = () => see("finish");
		new ResizeObserver(([{ contentRect }]) => see("width " + contentRect.width)).observe(c);
		setTimeout(() => (c.style.width = "30px"), 400);
		</script>`})
	p.step(`"frames":30`)
	time.Sleep(100 * time.Millisecond)
	p.expectPixel(105, 5, "#000000")
	p.expectPixel(95, 5, "#ffffff")
	p.step(`"frames":40`)
	p.expect("seen", `["0 width 10","1 animationstart","15 finish","24 width 30","36 transitionend","60 animationend"]`)
}

func TestSoundsEndOnTheGamesClock(t *testing.T) {
	p := play(t, files{"beep.wav": silence, "game.js": logging + `
		const audio = new AudioContext(), tone = audio.createOscillator(), music = new Audio("beep.wav");
		tone.connect(audio.destination); tone.onended = () => see("tone"); tone.start(); tone.stop(0.25);
		music.onended = () => see("music");
		setTimeout(() => music.play(), 100);
		fetch("beep.wav").then((answer) => answer.arrayBuffer()).then((bytes) => audio.decodeAudioData(bytes)).then((buffer) => {
			const source = new AudioBufferSourceNode(audio, { buffer }); source.onended = () => see("buffer"); source.start(0.2);
		});`})
	p.step(`"frames":60`).has(`"sounds":["beep.wav"]`)
	p.expect("[seen, audio.currentTime, music.currentTime]", `[["15 tone","36 music","42 buffer"],1,0.5]`)
}

func TestWorkersAndFramesKeepThePagesTime(t *testing.T) {
	p := play(t, files{
		"worker.js":  `onmessage = ({ data }) => { for (let i = 0; i < 3e7; i++); postMessage(data * 2) }; setTimeout(() => postMessage("late " + performance.now()), 500)`,
		"inner.html": `<script>setTimeout(() => parent.postMessage("inner", "*"), 200); requestAnimationFrame(function loop() { parent.inner++; requestAnimationFrame(loop) })</script>`,
		"index.html": `<script>` + logging + `var inner = 0; const worker = new Worker("worker.js");
			onmessage = worker.onmessage = ({ data }) => see(data); setTimeout(() => worker.postMessage(21), 100)</script><iframe src="inner.html"></iframe>`,
	})
	p.step(`"frames":40`)
	p.expect("[seen, inner]", `[["6 42","12 inner","30 late 500"],40]`)
	p.call("boot_check", `{"path":".","seconds":2}`).has(`"repeats":true`)
}

func TestStorageStartsFreshAndOutlastsAReload(t *testing.T) {
	p := play(t, files{"game.js": `
		var visits = (localStorage.visits = +(localStorage.visits ?? 0) + 1), cookie = document.cookie, tab = sessionStorage.tab;
		document.cookie = "a=1"; sessionStorage.tab = "used";
		onkeydown = () => confirm("Again?") && location.reload();`})
	p.step(`"frames":3,"keys":["r"]`).has(`"frame":3`, `"log":["confirm: Again?"]`)
	p.expect("[visits, cookie, tab, performance.now() < 40]", `[2,"a=1","used",true]`)
	p.call("seek", `{"frame":1,"screenshot":false}`)
	p.expect("visits", "2")
	for range 3 {
		p.call("shutdown", "{}")
		p.booted(".")
		p.expect("[visits, cookie, tab]", `[1,"",null]`)
	}
	p.call("boot", `{"path":".","options":{"storage":{"visits":7}}}`)
	p.expect("visits", "8")
}

func TestWhatCannotRepeatSaysDrift(t *testing.T) {
	p := newPlayer(t, files{"index.html": `<canvas id=c></canvas><script>
		setTimeout(() => c.getContext("2d").fillRect(new File([], "real").lastModified % 1000, 0, 9, 9), 100)</script>`})
	p.attempt("boot_check", `{"path":".","seconds":2}`).has(`"repeats":false`, `"frame":6`)
}

func TestAPictureIsTheSameWheneverThePageLastRendered(t *testing.T) {
	p := play(t, files{"index.html": `<!doctype html><body style="margin:0">
<style>@keyframes fade { to { opacity: .5 } } i { float: left; width: 5.3px; height: 5.3px; border-radius: 50%; background: red; animation: fade 9s }</style>
<div id="row"></div>
<script>let n = 0; (function frame() {
  if (++n === 3) row.innerHTML = "<i></i><i></i><i></i>";
  row.style.marginLeft = 20 + n * 0.07 + "px";
  requestAnimationFrame(frame);
})()</script>`})
	p.call("step", `{"frames":2}`)
	looked := p.call("step", `{"frames":6}`).field("screen")
	p.booted(".")
	if direct := p.call("step", `{"frames":8}`).field("screen"); direct != looked {
		t.Errorf("the screen is %s, and %s after a look on the way", direct, looked)
	}
}

func TestTheLastOfManyLinesIsKept(t *testing.T) {
	p := play(t, files{"game.js": `let n = 0;
new Audio("100%.wav").play().catch(() => {});
(function frame() { for (let i = 0; i < 100; i++) console.log("line", ++n); requestAnimationFrame(frame) })()`})
	p.step(`"frames":50`).has(`"state":"ready"`, `"line 5100"`)
}
