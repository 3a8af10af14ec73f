package viewer

import (
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

func TestAPersonDownloadsAReplayAndAGIF(t *testing.T) {
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("dot.p8", "x=0\nfunction _update() x+=tonum(btn(1)) end\nfunction _draw() cls() pset(x,9,7) end")
	r.call("pico8_step", args{"buttons": []string{"right"}, "frames": 12})
	p, folder := openPage(t, r.link()), t.TempDir()
	_, err := chromedp.Call(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	must(t, err)
	download := func(kind, name string) string {
		p.waitFor(`$(".downloads:not([hidden])")`)
		p.click(".downloads [value=" + kind + "]")
		path := filepath.Join(folder, name)
		eventually(t, name+" is there", func() bool {
			info, err := os.Stat(path)
			return err == nil && info.Size() > 0
		})
		return path
	}

	file, err := os.Open(download("gif", "dot-12.gif"))
	must(t, err)
	defer file.Close()
	if film, err := gif.DecodeAll(file); err != nil || len(film.Image) != 13 {
		t.Errorf("the GIF: %v", err)
	}
	opened := r.call("pico8_boot", args{"cart_path": download("replay", "dot-12.replay.json")})
	if opened.Frame != 12 || !strings.Contains(opened.Text, `"differences":[]`) {
		t.Errorf("the replay opens as %s", opened.Text)
	}

	watcher := openPage(t, "http://"+r.address)
	watcher.waitFor(`$(".scrubber:not([hidden])") && $(".downloads").hidden`)
}
