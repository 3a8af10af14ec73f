package bridge_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	folder, all := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, all); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAFaultyManifestNamesItsFault(t *testing.T) {
	const sound = `"name":"a","claims":["*.a"],"command":["a"]`
	for text, want := range map[string]string{
		"{\n" + sound + ",\n}":                          "line 3 is not JSON",
		"\xff\xfe{\x00}\x00":                            "is not JSON in UTF-8",
		`{"name":"a","claims":["*.a"]}`:                 "command is required",
		`{` + sound + `,"comand":[]}`:                   "comand",
		`{"name":"A b","claims":["a"],"command":["a"]}`: `the name is "A b"`,
		`{"name":"a","claims":["["],"command":["a"]}`:   `"[" is no pattern`,
		`{` + sound + `,"demo":"../x"}`:                 `there is no file "../x"`,
		`{` + sound + `,"linux":{"env":["X"]}}`:         `give "NAME=VALUE"`,

		`{` + sound + `,"options":[{"name":"a\"","type":"string"}]}`: "an option is named",
	} {
		if _, err := bridge.ReadManifest(write(t, map[string]string{bridge.ManifestName: text})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAMissingProgramSaysHowToGetIt(t *testing.T) {
	m, err := bridge.ReadManifest(write(t, map[string]string{
		bridge.ManifestName: "\uFEFF{\r\n" + `"name":"a","claims":["*.a"],"command":["no-such-engine"],"variable":"BRIDGE_TEST_BIN","install":"buy it"}`,
	}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.FindProgram(); fmt.Sprint(err) != "the program no-such-engine was not found; buy it, or set BRIDGE_TEST_BIN to it" {
		t.Error(err)
	}
}

func zipped(name, text string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, _ := archive.Create(name)
	_, _ = file.Write([]byte(text))
	_ = archive.Close()
	return data.String()
}

func TestTheEngineGetsAPrivateCopy(t *testing.T) {
	self, _ := os.Executable()
	m, err := bridge.ReadManifest(write(t, map[string]string{"start": "ours", bridge.ManifestName: fmt.Sprintf(`{
		"name":"a", "claims":["*.a","*.az","*/main.a"], "command":[%q], "env":["%s="], "archives":["*.az"], "skip":["*.psd"], "replace":["start"],
		"options":[{"name":"level","type":"integer"},{"name":"args","type":"strings"}]}`, self, scriptVariable)}))
	if err != nil {
		t.Fatal(err)
	}
	e := m.Engine()
	folder := write(t, map[string]string{
		"one/main.a": "hello", "one/start": "theirs", "one/.env": "secret", "one/art.psd": "",
		"b.az": zipped("inner", "x"), "climbs.az": zipped("../../out", "x"), "torn.az": "PK",
	})
	for path, want := range map[string]string{
		"one/main.a": `hello {"level":0} [- main.a - start - start.original]`,
		"one":        ` {"level":0} [- main.a - start - start.original]`,
		"b.az":       ` {"level":0} [- inner - start]`,
		"climbs.az":  ` {"level":0} [- out - start]`,
		"torn.az":    "cannot be unpacked",
		"none.a":     "there is no game at",
		".":          "is no game of a, which takes *.a, *.az, */main.a",
	} {
		path = filepath.Join(folder, path)
		boot := game.Boot{Launch: game.Launch{Path: path, Options: reflect.New(reflect.TypeOf(e.Options)).Interface()}, Files: e.NewFiles(path), Output: &game.Output{}}
		_ = json.Unmarshal([]byte(`{"level":0}`), boot.Options)
		var got string
		boot.Output.SendTo(func(_, line string, _ bool) { got += line })
		if r, _, err := e.Start(t.Context(), boot); err != nil {
			got = err.Error()
		} else {
			r.Close()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestAScriptsRAMCanBePeeked(t *testing.T) {
	self, _ := os.Executable()
	m, err := bridge.ReadManifest(write(t, map[string]string{"main.a": "", bridge.ManifestName: fmt.Sprintf(
		`{"name":"a", "claims":["*.a"], "demo":"main.a", "command":[%q], "env":["%s="]}`, self, scriptVariable)}))
	if err != nil {
		t.Fatal(err)
	}
	plugin := lockstep.New(m.Engine()).Plugin()
	defer plugin.Sessions.CloseAll(t.Context())
	for _, call := range [][3]string{
		{"boot", `{"path":"demo"}`, `"peek"`},
		{"step", `{"keys":["right"],"frames":7}`, `"frame":7`},
		{"peek", `{"addr":1}`, `{"rows":["0x0001: 02 03 07"]}`},
		{"peek", `{"addr":1,"len":1}`, `{"rows":["0x0001: 02"]}`},
		{"peek", `{"addr":4}`, "addr 0x4 is past the end of this game's RAM"},
	} {
		if got := plugin.Tool(call[0]).Run(t.Context(), &tool.Call{Client: "c"}, []byte(call[1])).Text; !strings.Contains(got, call[2]) {
			t.Errorf("%s %s: got %s, want %s", call[0], call[1], got, call[2])
		}
	}
}
