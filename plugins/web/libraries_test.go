package web

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/child"
)

// fromNPM returns the path of something that `npm ci` installs here.
func fromNPM(t *testing.T, name string) string {
	path, _ := filepath.Abs(filepath.Join("node_modules", name))
	_, err := os.Stat(path)
	need(t, err)
	return path
}

// gameOn returns a game of testdata's, with some files of a library beside it.
func gameOn(t *testing.T, name string, libraryFiles ...string) files {
	game := files{"dot.png": redDot}
	paths, _ := filepath.Glob(filepath.Join("testdata", name, "*"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		game[filepath.Base(path)] = string(text)
	}
	for _, file := range libraryFiles {
		text, _ := os.ReadFile(fromNPM(t, file))
		library, _, _ := strings.Cut(file, "/")
		game["node_modules/"+library+"/"+filepath.Base(file)] = string(text)
	}
	return game
}

func TestThree(t *testing.T) {
	p := play(t, gameOn(t, "three", "three/build/three.module.js", "three/build/three.core.js"))
	p.step(`"frames":30`).has(`"state":"ready"`)
	p.expectPixel(180, 100, "#00ff00")
	p.expectPixel(5, 5, "#ff0000")
	p.call("read", "{}").has(`"$three":[".children[0]: Mesh cube BoxGeometry at 0.5,0,0"]`).lacks("THREE")
	p.expect("[cube.position.x, $three === scene]", "[0.5,true]")
	p.call("why", `{"pixel":[180,100],"limit":1}`).has(`"file":"index.html","line":20`, `"call":"drawElements(`, "calls in node_modules/three/three.module.js")
}

func TestPixi(t *testing.T) {
	p := play(t, gameOn(t, "pixi", "pixi.js/dist/pixi.min.mjs"))
	p.step(`"frames":30`).has(`"state":"ready"`)
	p.expectPixel(40, 10, "#ff0000")
	p.call("read", "{}").has(`.stage.children[0]: sprite dot at 30,0`)
	p.call("why", `{"value":"dot.x","limit":1}`).has(`"frame":30,"file":"index.html","line":11`, `"old":29,"new":30`)
}

// viteProject returns a Phaser game in TypeScript, and the command that runs Vite on it.
func viteProject(t *testing.T, arguments ...string) (*player, *exec.Cmd) {
	p := newPlayer(t, gameOn(t, "phaser"))
	p.write(files{"package.json": "{}", "node_modules/.keep": ""})
	need(t, os.Symlink(fromNPM(t, "phaser"), filepath.Join(p.root, "node_modules", "phaser")))
	cmd := exec.Command("node", append([]string{fromNPM(t, "vite/bin/vite.js")}, arguments...)...)
	cmd.Dir, cmd.Env = p.root, append(os.Environ(), "NO_COLOR=1")
	return p, cmd
}

func playMeadow(p *player, file string) {
	p.step(`"frames":10`)
	p.step(`"keys":["right"],"frames":30,"watch":["meadow.hero.x"]`).has(`"state":"ready"`, `"meadow.hero.x":80`)
	p.expectPixel(80, 50, "#ff0000")
	p.expectPixel(300, 150, "#0000ff")
	p.call("read", "{}").has(`"meadow":{"purse"`, `.scene.scenes[0].children.list[0]: Rectangle hero at 80,50`)
	p.call("why", `{"value":"meadow.purse.coins","limit":1}`).has(`"file":"`+file+`","line":19,"source":"this.purse.coins += amount;"`, `"old":5,"new":10`)
	p.call("source", `{"file":"main.ts","from":19,"to":19}`).has(`this.purse.coins += amount;`)
	p.call("debug", `{"action":"break","at":"main.ts:19"}`)
	p.step(`"frames":30`).has(`"state":"break"`, `"amount":5`)
	p.expect("amount * 2", "10")
	p.call("debug", `{"action":"clear"}`)
	p.step(`"keys":["space"],"frames":3`).has(`"file":"`+file+`","line":24`, "calls in node_modules/")
}

func TestPhaserUnderVite(t *testing.T) {
	p, cmd := viteProject(t, "--host", "127.0.0.1", "--port", "0")
	output, _ := cmd.StdoutPipe()
	vite, err := child.Start(cmd)
	need(t, err)
	defer vite.Stop(0)
	var url string
	for lines := bufio.NewScanner(output); url == "" && lines.Scan(); {
		url = regexp.MustCompile(`http://127\S+`).FindString(lines.Text())
	}
	p.booted(url).has(`"log":[]`)
	before := gameOn(t, "phaser")["main.ts"]
	p.write(files{"main.ts": strings.Replace(before, "x += 2", "x += 3", 1)}) // which Vite would load at once
	playMeadow(p, "main.ts")
	p.call("reload", `{"screenshot":false}`).has(`"diverged_at":11`)
}

func TestPhaserAsAMinifiedBundle(t *testing.T) {
	p, cmd := viteProject(t, "build", "--sourcemap")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	p.booted("dist")
	playMeadow(p, "main.ts")
}
