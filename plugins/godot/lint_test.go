package godot

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/godot/gdscript"
)

// Godot's own parser is the linter: it loads the bridge and the demo with these warnings as errors.
func TestScriptsAreTyped(t *testing.T) {
	godot, folder := needGodot(t), t.TempDir()
	strict := "[debug]\n"
	for warning := range strings.FieldsSeq("untyped_declaration inference_on_variant unused_variable unused_parameter unused_local_constant " +
		"unused_private_class_variable unassigned_variable unreachable_code standalone_expression shadowed_variable shadowed_variable_base_class " +
		"shadowed_global_identifier narrowing_conversion integer_division confusable_local_declaration static_called_on_instance") {
		strict += "gdscript/warnings/" + warning + "=2\n"
	}
	files := map[string][]byte{settingsFile: []byte(strict)}
	addBridge(files, "SceneTree")
	demo, _ := fs.Glob(demoFiles, "demo/*.[gt][ds]*")
	for _, name := range demo {
		files[filepath.Base(name)], _ = demoFiles.ReadFile(name)
	}
	args := []string{"--headless", "--path", folder, "--script", "load.gd", "--"}
	for name, data := range files {
		if err := writeFile(folder, name, []byte(strings.TrimPrefix(string(data), gdscript.Unwarned))); err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(name) == ".gd" {
			args = append(args, "res://"+name)
		}
	}
	loader, _ := os.ReadFile("testdata/load.gd")
	_ = writeFile(folder, "load.gd", loader)
	said, err := godot.command(folder, args...).CombinedOutput()
	if err != nil || strings.Contains(string(said), "SCRIPT ERROR") || !strings.Contains(string(said), "loaded res://.playhead/probe.gd") {
		t.Errorf("%v: %s", err, said)
	}
}
