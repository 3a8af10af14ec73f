package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/playhead-dev/playhead/plugins/web/chrome"
)

func TestAPageGetsOnlyItsOwnFolder(t *testing.T) {
	p := newPlayer(t, files{"secret.txt": "s", "game/.env": "s", "game/.git/config": "s", "game/level one.txt": "fine", "game/index.html": `<script>var got;
		Promise.all(["level one.txt", ".env", ".git/config", "../secret.txt", "%2e%2e%2fsecret.txt", "link.txt"].map(async (name) => (await fetch(name)).status)).then((all) => (got = all))</script>`})
	if err := os.Symlink(filepath.Join(p.root, "secret.txt"), filepath.Join(p.root, "game/link.txt")); err != nil {
		t.Skip(err)
	}
	p.booted("game").has("failed to load .env: 404")
	p.expect("got", "[200,404,404,404,404,404]")
	p.refuses("boot", `{"path":"."}`, "index.html cannot be read")
	p.refuses("boot", `{"path":"secret.txt"}`, "is no page")
}

// recorder is another origin, which notes what it is asked.
func recorder(t *testing.T) (url string, asked func() []string) {
	var mu sync.Mutex
	var all []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		all = append(all, r.Method+" "+r.URL.Path)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/javascript")
		if r.URL.Path == "/latest.js" {
			http.Redirect(w, r, "/lib.js", http.StatusFound)
			return
		}
		fmt.Fprintf(w, "export default %d", len(all))
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(all)
	}
}

func TestNoRequestIsSentTwice(t *testing.T) {
	url, asked := recorder(t)
	p := play(t, files{"index.html": `<link rel="prefetch" href="none.txt"><script type="module">
		import version from "` + url + `/latest.js";
		window.answers = [version];
		new WebSocket("ws` + url[4:] + `/socket");
		onkeydown = async () => answers.push(await (await fetch("` + url + `/score", { method: "POST", body: "1" })).text());
		onclick = () => (location.href = "` + url + `/away")</script>`})
	p.call("play", `{"steps":[{"keys":["a"]},{},{"keys":["a"]},{"mouse":{"x":9,"y":9,"buttons":1}},{}],"screenshot":false}`).has("the page stays")
	p.call("seek", `{"frame":3,"screenshot":false}`)
	p.expect("answers", `[2,"export default 3","export default 4"]`)
	p.attempt("explore", `{"seconds":1,"goal":"answers.length > 9","screenshot":false}`)
	p.call("reload", `{"screenshot":false}`).has(`"diverged_at":null`)
	want := []string{"GET /latest.js", "GET /lib.js", "POST /score", "POST /score"}
	if got := asked(); !slices.Equal(got, want) {
		t.Errorf("the server was asked %q", got)
	}
	p.call("boot", `{"path":".","options":{"offline":true}}`).has("latest.js: the game is offline")
	if got := asked(); !slices.Equal(got, want) {
		t.Errorf("offline, the server was asked %q", got)
	}
}

func TestACrashedBrowserLosesNothing(t *testing.T) {
	p := play(t, files{"game.js": `var x = 0; onkeydown = () => (x += Math.floor(Math.random() * 1000))`})
	before := p.step(`"keys":["a"],"frames":5,"watch":["x"]`).field("values")
	sharedTabs.mu.Lock()
	browser := sharedTabs.browser
	sharedTabs.mu.Unlock()
	browser.Send("Browser.crash", nil)
	<-browser.Gone()
	if r := p.attempt("screen", "{}"); r.IsError {
		r.has("nothing that was answered is lost")
	}
	p.step(`"frames":1,"watch":["x"]`).has(`"frame":6`, before)
}

func TestAMissingBrowserIsRefused(t *testing.T) {
	t.Setenv(chrome.Variable, filepath.Join(t.TempDir(), "none"))
	p := &player{t, Backend(), t.TempDir()}
	p.refuses("boot", `{"path":"demo"}`, "set it to the path of Chrome, Chromium or Edge")
}
