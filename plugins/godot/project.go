package godot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/playhead-dev/playhead/plugins/godot/gdscript"
	"github.com/playhead-dev/playhead/sdk/game"
)

// project is a game's files as a session first read them, and what follows from those. All of the
// session's runners share it.
type project struct {
	// root is empty for the demo.
	root     string
	files    []file
	names    map[string]bool
	unread   []error
	settings settings
	scripts  gdscript.Project
	// embedded has where each script that is inside a scene starts, by Godot's name for it.
	embedded map[string]game.Line
	habits

	importKey func() string
	// tamed and inspected return the files that a copy has in place of the project's own.
	tamed     func() map[string][]byte
	inspected func() (map[string][]byte, *gdscript.Index)
}

type file struct {
	name string
	data []byte
}

// habits are what a project does that decides how much drawing can be skipped, or that may not repeat.
type habits struct {
	keepsViewports, drawsByHand, hasCSharp bool
	hazards                                []string
}

// projects has a *project for each weak.Pointer to a session's files.
var projects sync.Map

// projectOf returns the project that a path is, or is in.
func projectOf(ctx context.Context, gamePath string, files *game.Files) (*project, error) {
	key := weak.Make(files)
	if known, ok := projects.Load(key); ok {
		return known.(*project), nil
	}
	root, err := rootOf(gamePath, files)
	if err != nil {
		return nil, err
	}
	p := &project{root: root, names: map[string]bool{}, embedded: map[string]game.Line{}}
	if err := p.read(ctx, files); err != nil {
		return nil, err
	}
	if version := p.settings.value("", "config_version"); version == "3" || version == "4" {
		return nil, fmt.Errorf("%s is a project of Godot 3, and only Godot 4's can be run; convert it with godot --convert-3to4", root)
	}
	p.study()
	projects.Store(key, p)
	runtime.AddCleanup(files, func(key weak.Pointer[game.Files]) { projects.Delete(key) }, key)
	return p, nil
}

// projectFolder returns the folder of the project that a path is or is in, or "".
func projectFolder(gamePath string) string {
	for folder := game.FolderOf(gamePath); ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, settingsFile)); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

// rootOf asks the session's files, which may have outlived those on disk.
func rootOf(gamePath string, files *game.Files) (string, error) {
	if files.Folder() == "" {
		return "", nil
	}
	root := cmp.Or(projectFolder(gamePath), files.Folder())
	_, err := files.ReadFile(filepath.Join(root, settingsFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is in no Godot project; give a folder with a %s, or a scene in one", gamePath, settingsFile)
	}
	return root, err
}

func (p *project) read(ctx context.Context, files *game.Files) error {
	folder := files.Under(p.root)
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		var data []byte
		switch {
		case err == nil && entry.IsDir() && name != "." && p.isIgnored(name):
			return fs.SkipDir
		case err == nil && entry.IsDir():
			return ctx.Err()
		case err == nil:
			data, err = fs.ReadFile(folder, name)
		}
		if err != nil {
			p.unread = append(p.unread, err)
			return nil
		}
		if p.files, p.names[name] = append(p.files, file{name, data}), true; name == settingsFile {
			p.settings = settings(data)
		}
		return nil
	})
}

func (p *project) has(name string) bool { return p.names[name] }

// isIgnored reports whether Godot leaves a folder out of a project.
func (p *project) isIgnored(name string) bool {
	for _, sign := range [...]string{".gdignore", settingsFile} {
		if _, err := os.Stat(filepath.Join(p.root, name, sign)); err == nil && p.root != "" {
			return true
		}
	}
	return false
}

var (
	keptViewport = regexp.MustCompile(`render_target_(?:clear_mode|update_mode = 1\b)`)
	setsViewport = regexp.MustCompile(`render_target_(?:update|clear)_mode|\bset_(?:update|clear)_mode`)
	handDrawing  = regexp.MustCompile(`RenderingServer\.(?:canvas_item_set_visibility_notifier|visibility_notifier_create|particles_create|viewport_set_clear_mode)`)
	unruly       = regexp.MustCompile(`\b(?:OS\.(?:execute|create_process|get_process_id|get_unique_id)|generate_random_bytes|HTTPClient\.new|StreamPeerTCP|` +
		`PacketPeerUDP|WebSocket\w*Peer|ENetMultiplayerPeer|get_instance_id)\b`)
)

// study goes through the sources once.
func (p *project) study() {
	for _, f := range p.files {
		p.hasCSharp = p.hasCSharp || path.Ext(f.name) == ".csproj"
		if isTextResource(f.name) {
			p.keepsViewports = p.keepsViewports || keptViewport.Match(f.data)
			if bytes.Contains(f.data, []byte(`type="AnimatedTexture"`)) {
				p.hazards = append(p.hazards, f.name+" has an AnimatedTexture, which follows the real clock")
			}
		}
		rewriteScripts(f, func(s script) string {
			p.studyScript(s)
			return s.text
		})
	}
	p.importKey = sync.OnceValue(p.hashImports)
	p.tamed = sync.OnceValue(func() map[string][]byte {
		return p.rewrite(func(s script) string { return p.scripts.Tame(s.text) })
	})
	p.inspected = sync.OnceValues(func() (map[string][]byte, *gdscript.Index) {
		index := &gdscript.Index{Sites: []gdscript.Site{}, Functions: []gdscript.Function{}}
		return p.rewrite(func(s script) string { return index.Instrument(p.scripts.Tame(s.text), s.File, s.Line.Line) }), index
	})
}

func (p *project) studyScript(s script) {
	p.scripts.Learn(s.text)
	if s.id != "" {
		p.embedded[s.File+"::"+s.id] = s.Line
	}
	if strings.HasPrefix(s.File, "addons/") && strings.Contains(s.text, "@tool") { // it is most likely for the editor
		return
	}
	p.keepsViewports = p.keepsViewports || setsViewport.MatchString(s.text)
	p.drawsByHand = p.drawsByHand || handDrawing.MatchString(s.text)
	if at := unruly.FindStringIndex(s.text); at != nil {
		line := s.Line.Line + strings.Count(s.text[:at[0]], "\n")
		p.hazards = append(p.hazards, fmt.Sprintf("%s:%d uses %s, which may answer otherwise in each run", s.File, line, s.text[at[0]:at[1]]))
	}
}

// rewrite returns the files in which it has changed a script.
func (p *project) rewrite(change func(script) string) map[string][]byte {
	changed := map[string][]byte{}
	for _, f := range p.files {
		if data := rewriteScripts(f, change); data != nil {
			changed[f.name] = data
		}
	}
	return changed
}

// scenePath returns a scene as Godot names it, given that or its path from the project's folder.
func (p *project) scenePath(given string) (string, error) {
	if strings.HasPrefix(given, "uid://") {
		return given, nil
	}
	name := path.Clean(strings.TrimPrefix(filepath.ToSlash(given), "res://"))
	var scenes []string
	for _, f := range p.files {
		if f.name == name {
			return "res://" + name, nil
		}
		if ext := path.Ext(f.name); (ext == ".tscn" || ext == ".scn") && len(scenes) < 20 {
			scenes = append(scenes, f.name)
		}
	}
	problem := fmt.Sprintf("the project has no scene %.80q", given)
	if given == "" {
		problem = "the project has no main scene"
	}
	return "", fmt.Errorf("%s; give the option scene, such as one of: %s", problem, strings.Join(scenes, ", "))
}
