package godot

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/playhead-dev/playhead/sdk/child"
)

// CacheVariable names the folder in which imports are kept.
const CacheVariable = "PLAYHEAD_CACHE_DIR"

const (
	// importedFolder is where Godot keeps what it makes of assets.
	importedFolder = ".godot/imported"
	// madeList names the other files that an import made or changed. An import that has it is whole.
	madeList = ".made.json"

	longestImport = time.Hour
	// An import is kept for a month after its last use. Beyond a project's newest few, it is kept for a day.
	keptImports           = 3
	keptFor, spareKeptFor = 30 * 24 * time.Hour, 24 * time.Hour
)

// imported is a copy of a project that Godot has imported. It never changes once it is there.
type imported struct {
	folder string
	made   []string
}

var importing singleflight.Group

// importOf returns the project's import, and makes it if there is none. That goes on though ctx ends, as the
// next boot will want it.
func importOf(ctx context.Context, p *project, godot Binary) (imported, error) {
	cache, err := cacheFolder()
	if err != nil {
		return imported{}, err
	}
	folder := filepath.Join(cache, hashOf(p.root+godot.build)+"-"+p.importKey())
	select {
	case <-ctx.Done():
		return imported{}, ctx.Err()
	case outcome := <-importing.DoChan(folder, func() (any, error) {
		if found, err := openImport(folder); err == nil {
			return found, nil
		}
		if err := makeImport(p, godot, folder); err != nil {
			return imported{}, fmt.Errorf("importing the project: %w", err)
		}
		pruneImports(cache)
		return openImport(folder)
	}):
		return outcome.Val.(imported), outcome.Err
	}
}

func cacheFolder() (folder string, err error) {
	if folder = os.Getenv(CacheVariable); folder == "" {
		if folder, err = os.UserCacheDir(); err != nil {
			return "", fmt.Errorf("there is nowhere to keep imports: %w; set %s", err, CacheVariable)
		}
		folder = filepath.Join(folder, "playhead")
	}
	if folder, err = filepath.Abs(filepath.Join(folder, "godot")); err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o700)
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

var declaration = regexp.MustCompile(`(?m)^(?:@\w+(?:\(.*\))?\s+)*(?:class_name|extends)\b.*`)

// hashImports covers all that an import depends on, and little else: an edit of a script's functions or of a
// scene's nodes needs no new one.
func (p *project) hashImports() string {
	hash := sha256.New()
	for _, f := range p.files {
		data := f.data
		switch ext := path.Ext(f.name); {
		case f.name == settingsFile:
			data = nil
			for _, name := range [...]string{"importer_defaults", "rendering", "editor", "editor_plugins", "filesystem"} {
				data = append(data, p.settings.section(name)...)
			}
		case ext == ".gd" && !bytes.Contains(data, []byte("@tool")):
			data = bytes.Join(declaration.FindAll(data, -1), nil)
		case isTextResource(f.name):
			data, _, _ = bytes.Cut(data, []byte("\n"))
			data = loadSteps.ReplaceAll(data, nil)
		case ext == ".json" || ext == ".md" || ext == ".txt" || ext == ".gdshader":
			if !p.has(f.name + ".import") {
				continue
			}
		}
		fmt.Fprintf(hash, "%q %d\n", f.name, len(data))
		hash.Write(data)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

var loadSteps = regexp.MustCompile(`load_steps=\d+`)

func openImport(folder string) (imported, error) {
	found := imported{folder: folder}
	list, err := os.ReadFile(filepath.Join(folder, madeList))
	if err != nil {
		return found, err
	}
	_ = os.Chtimes(folder, time.Time{}, time.Now()) // at worst it is pruned early
	return found, json.Unmarshal(list, &found.made)
}

func makeImport(p *project, godot Binary, folder string) error {
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, f := range p.files {
		if err := writeFile(draft, f.name, f.data); err != nil {
			return err
		}
	}
	reuseAssets(p, folder, draft)
	if err := runImport(p, godot, draft); err != nil {
		return err
	}
	made, err := madeFiles(p, draft)
	if err != nil {
		return err
	}
	list, _ := json.Marshal(made) // they are strings
	if err := writeFile(draft, madeList, list); err != nil {
		return err
	}
	if _, err := openImport(folder); err == nil { // another process was quicker
		return nil
	}
	_ = os.RemoveAll(folder) // the rename reports what is left
	return os.Rename(draft, folder)
}

// reuseAssets starts a draft from the project's last import, or else from the editor's. Godot checks each
// asset against its source, so one that is stale or missing only costs time.
func reuseAssets(p *project, folder, draft string) {
	earlier := p.root
	family, _, _ := strings.Cut(filepath.Base(folder), "-")
	for _, entry := range slices.Backward(importsByAge(filepath.Dir(folder))) {
		if strings.HasPrefix(entry.Name(), family) {
			earlier = filepath.Join(filepath.Dir(folder), entry.Name())
		}
	}
	if earlier != "" && os.CopyFS(filepath.Join(draft, importedFolder), os.DirFS(filepath.Join(earlier, importedFolder))) != nil {
		_ = os.RemoveAll(filepath.Join(draft, importedFolder))
	}
}

// runImport tries again when the editor dies, as it then goes on from where it was, and at last without the
// project's editor plugins.
func runImport(p *project, godot Binary, draft string) error {
	home, err := child.NewFolder("import")
	if err != nil {
		return err
	}
	defer home.Remove()
	var complaints child.Tail
	for _, more := range [...][]string{nil, nil, {"--recovery-mode"}} {
		cmd := godot.command(home.Path, slices.Concat([]string{"--headless", "--path", draft, "--import"}, more)...)
		if cmd.Stderr = &complaints; p.hasCSharp && godot.runsCSharp() {
			cmd.Args = append(cmd.Args, "--build-solutions")
		}
		process, err := home.Start(cmd)
		if err != nil {
			return err
		}
		if process.Stop(longestImport).Success() {
			return nil
		}
	}
	return errors.New("godot --import failed three times" + child.LastWords(complaints.String()))
}

// madeFiles lists what a run needs of an import, apart from its assets. The editor may also have saved
// scripts and scenes again, but a run has those from the project.
func madeFiles(p *project, draft string) (made []string, err error) {
	err = fs.WalkDir(os.DirFS(draft), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == importedFolder || name == ".godot/editor":
			return fs.SkipDir
		case !entry.IsDir() && (!p.has(name) || path.Ext(name) == ".import" || path.Ext(name) == ".translation"):
			made = append(made, name)
		}
		return nil
	})
	return made, err
}

// importsByAge returns the most recently used first.
func importsByAge(cache string) (all []fs.FileInfo) {
	entries, _ := os.ReadDir(cache) // what cannot be listed is left alone
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			all = append(all, info)
		}
	}
	slices.SortFunc(all, func(a, b fs.FileInfo) int { return cmp.Compare(b.ModTime().UnixNano(), a.ModTime().UnixNano()) })
	return all
}

func pruneImports(cache string) {
	counts := map[string]int{}
	for _, entry := range importsByAge(cache) {
		family, _, _ := strings.Cut(entry.Name(), "-")
		counts[family]++
		if age := time.Since(entry.ModTime()); age > keptFor || age > spareKeptFor && (counts[family] > keptImports || family == "draft") {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name())) // it is tried again after the next import
		}
	}
}
