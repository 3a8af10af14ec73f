package lockstep

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/playhead-dev/playhead/sdk/game"
)

type mappedGame struct{ game.Game }

func (mappedGame) Views() []string         { return []string{"map"} }
func (mappedGame) View(string) image.Image { return image.NewRGBA(image.Rect(0, 0, 100, 8)) }

func TestScreenShowsAnotherView(t *testing.T) {
	engine := toyEngine()
	boot := engine.Boot
	engine.Features |= game.Views
	engine.Boot = func(launch game.Launch, files *game.Files, output *game.Output) (game.Game, error) {
		g, err := boot(launch, files, output)
		return mappedGame{g}, err
	}
	p := newPlayerOf(t, engine)
	p.call("boot", `{"rom_path":"sample"}`)
	plain, shown := p.call("screen", `{}`), p.call("screen", `{"show":"map","crop":[90,0,50,50]}`)
	if crop := shown["crop"].([]any); crop[2] != 10.0 || crop[3] != 8.0 || shown["screen"] != plain["screen"] {
		t.Errorf("the map, cropped, gave %v, and the screen %v", shown, plain)
	}
	if refusal := p.attempt(t.Context(), "screen", `{"show":"mop"}`).Text; !strings.Contains(refusal, "views are map") {
		t.Errorf("a view that is not there gave %s", refusal)
	}
}

func TestASampleThatIsAFolderHasItsSource(t *testing.T) {
	engine := game.Engine{Samples: map[string]game.Sample{"demo": {FileName: "main", FS: fstest.MapFS{
		"main": {Data: []byte("one")}, "more/enemy.gd": {Data: []byte("two")}, "art.png": {Data: []byte("\x89PNG\x00")},
	}}}}
	if got := fmt.Sprint(textFiles(&engine, engine.NewFiles("main"))); got != "map[main:one more/enemy.gd:two]" {
		t.Errorf("its source is %s", got)
	}
}
