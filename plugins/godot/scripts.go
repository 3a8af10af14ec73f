package godot

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
)

// script is a .gd file, or GDScript that is embedded in a scene or a resource.
type script struct {
	// Line is where it starts.
	game.Line
	// id is that of an embedded one.
	id, text string
}

func isTextResource(name string) bool { return path.Ext(name) == ".tscn" || path.Ext(name) == ".tres" }

var (
	embeddedScript = regexp.MustCompile(`\[sub_resource type="GDScript" id="?([^"\]]+)"?\]\s*(?:resource_\w+ = .*\n)*script/source = "((?s:[^"\\]|\\.)*)"`)
	unescaper      = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	escaper        = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// rewriteScripts returns a file with each of its scripts changed, or nil if it has none.
func rewriteScripts(f file, change func(script) string) (rewritten []byte) {
	if path.Ext(f.name) == ".gd" {
		return []byte(change(script{Line: game.Line{File: f.name, Line: 1}, text: string(f.data)}))
	}
	if !isTextResource(f.name) {
		return nil
	}
	done := 0
	for _, at := range embeddedScript.FindAllSubmatchIndex(f.data, -1) {
		start := game.Line{File: f.name, Line: 1 + bytes.Count(f.data[:at[4]], []byte("\n"))}
		text := change(script{start, string(f.data[at[2]:at[3]]), unescaper.Replace(string(f.data[at[4]:at[5]]))})
		rewritten, done = append(append(rewritten, f.data[done:at[4]]...), escaper.Replace(text)...), at[5]
	}
	if done == 0 {
		return nil
	}
	return append(rewritten, f.data[done:]...)
}
