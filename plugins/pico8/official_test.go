package pico8

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/official"
	"github.com/playhead-dev/playhead/plugins/pico8/official/officialtest"
	"github.com/playhead-dev/playhead/sdk/game"
)

func TestMain(m *testing.M) {
	officialtest.PlayIfAsked()
	m.Run()
}

func TestNamesOnTheOfficialEngine(t *testing.T) {
	self, _ := os.Executable()
	t.Setenv(official.BinaryVariable, cmp.Or(os.Getenv(official.BinaryVariable), self))
	path := filepath.Join(t.TempDir(), "a.p8")
	const code = "__lua__\nplayer={lives=3} player[chr(113,117,105,122)]=1 function later() won=true end function _update() end"
	if err := os.WriteFile(path, []byte(code), 0o600); err != nil {
		t.Fatal(err)
	}
	engine := Engine()
	runner, _, err := startChosen(t.Context(), game.Boot{
		Launch: game.Launch{Path: path, Options: &options{}}, Files: engine.NewFiles(path), Output: &game.Output{},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	if _, isOfficial := runner.(binaryRunner); !isOfficial {
		t.Fatal("it runs on the builtin engine")
	}
	check := func(expression string) error { return runner.Abilities().CheckNames(t.Context(), expression) }
	if err := check("won or flr(player.lives)==player.quiz"); err != nil {
		t.Error(err)
	}
	for expression, nearest := range map[string]string{"player.livs": "lives", "flor(1)": "flr"} {
		if err := check(expression); err == nil || !strings.Contains(err.Error(), "the nearest is "+nearest+".") {
			t.Errorf("%s: got %v, want %s offered", expression, err, nearest)
		}
	}
}
