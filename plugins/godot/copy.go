package godot

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/playhead-dev/playhead/plugins/godot/gdscript"
)

//go:embed script/*.gd
var bridgeScripts embed.FS

const (
	// bridgeFolder is hidden, so a game that lists its own files does not see it.
	bridgeFolder = ".playhead/"
	classList    = ".godot/global_script_class_cache.cfg"
	// An asset this large is linked to and not copied. A game reads what was imported from it, if anything.
	leastLinked = 64 << 10
)

// writeCopy makes the project that one runner plays.
func (l *launch) writeCopy(folder string) error {
	p, from := l.project, l.imports
	files, err := copiedFiles(p, from, l.IsInspected)
	if err != nil {
		return err
	}
	if l.lacks() != "" {
		dropCSharp(files)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if len(files[name]) >= leastLinked && p.has(name+".import") && link(from.folder, folder, name) == nil {
			continue
		}
		if err := writeFile(folder, name, files[name]); err != nil {
			return err
		}
	}
	if link(from.folder, folder, importedFolder) == nil {
		return nil
	}
	return os.CopyFS(filepath.Join(folder, importedFolder), os.DirFS(filepath.Join(from.folder, importedFolder)))
}

func copiedFiles(p *project, from imported, isInspected bool) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, f := range p.files {
		files[f.name] = f.data
	}
	for _, name := range from.made {
		if files[name], err = os.ReadFile(filepath.Join(from.folder, name)); err != nil {
			return nil, fmt.Errorf("the project's import is damaged; remove %s: %w", from.folder, err)
		}
	}
	added := ourSettings
	if isInspected {
		rewritten, index := p.inspected()
		maps.Copy(files, rewritten)
		files[bridgeFolder+"index.json"], _ = json.Marshal(index) // it is plain data
		added += inspectedSettings
	} else {
		maps.Copy(files, p.tamed())
	}
	for _, name := range [...]string{settingsFile, overridesFile} {
		if p.has(name) {
			files[name] = slices.Concat(files[name], []byte(added))
		}
	}
	addBridge(files, cmp.Or(p.settings.value("application", "run/main_loop_type"), "SceneTree"))
	return files, nil
}

var cSharpScript = regexp.MustCompile(`(?m)^\[ext_resource type="Script" .*path="[^"]*\.cs"`)

// dropCSharp lets scenes load in a Godot that cannot read their scripts.
func dropCSharp(files map[string][]byte) {
	const blank = bridgeFolder + "blank.gd"
	for name, data := range files {
		if isTextResource(name) {
			files[name] = cSharpScript.ReplaceAll(data, []byte(`[ext_resource type="Script" path="res://`+blank+`"`))
		}
	}
	files[blank] = []byte("extends Object\n")
}

var classHead = regexp.MustCompile(`^class_name (\w+)\r?\n(?:extends (\w+))?`)

// addBridge adds its scripts, and declares their classes as the editor would have.
func addBridge(files map[string][]byte, mainLoop string) {
	var classes []byte
	entries, _ := bridgeScripts.ReadDir("script") // they are embedded
	for _, entry := range entries {
		text, _ := fs.ReadFile(bridgeScripts, "script/"+entry.Name())
		text = bytes.Replace(text, []byte("extends SceneTree"), []byte("extends "+mainLoop), 1)
		name, head := bridgeFolder+entry.Name(), classHead.FindSubmatch(text)
		files[name] = append([]byte(gdscript.Unwarned), text...)
		classes = fmt.Appendf(classes, `{"base": &%q, "class": &%q, "icon": "", "is_abstract": false, "is_tool": false, "language": &"GDScript", "path": %q}, `,
			cmp.Or(string(head[2]), "RefCounted"), head[1], "res://"+name)
	}
	theirs := []byte("]")
	if start := bytes.IndexByte(files[classList], '{'); start >= 0 {
		theirs = bytes.TrimSuffix(bytes.TrimSpace(files[classList][start:]), []byte(")"))
	}
	files[classList] = slices.Concat([]byte("list=["), classes, theirs, []byte("\n"))
}

func writeFile(folder, name string, data []byte) error {
	whole := filepath.Join(folder, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(whole), 0o700); err != nil {
		return err
	}
	return os.WriteFile(whole, data, 0o600)
}

// link fails on a Windows that does not let this user make links.
func link(from, to, name string) error {
	whole := filepath.Join(to, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(whole), 0o700); err != nil {
		return err
	}
	return os.Symlink(filepath.Join(from, filepath.FromSlash(name)), whole)
}
