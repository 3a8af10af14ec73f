package bridge

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
)

const (
	// replacedSuffix ends the name of a game's file whose place one of the bridge's has taken.
	replacedSuffix = ".original"
	// mostUnpacked bounds what an archive holds.
	mostUnpacked = 8 * game.MaxFileSize
)

func (m *Manifest) system() System {
	own := map[string]System{"linux": m.Linux, "darwin": m.Darwin, "windows": m.Windows}[runtime.GOOS]
	return System{Env: slices.Concat(m.Env, own.Env), Places: slices.Concat(m.Places, own.Places)}
}

// FindProgram returns the whole path of the engine, or says in one line how to get it.
func (m *Manifest) FindProgram() (string, error) {
	program := child.Installed{Name: "the program " + m.Command[0], Advice: m.Install, Variable: m.Variable, InApp: filepath.Base(m.Command[0])}
	for _, place := range append(m.Command[:1:1], m.system().Places...) {
		program.Places = append(program.Places, os.ExpandEnv(strings.ReplaceAll(place, "{bridge}", m.folder)))
	}
	return program.Find()
}

func (m *Manifest) start(ctx context.Context, boot game.Boot) (game.Runner, game.Ran, error) {
	program, err := m.FindProgram()
	if err != nil {
		return nil, game.Ran{}, err
	}
	runner, ran, err := Start(ctx, boot, func(private *child.Folder) (*Program, error) { return m.prepare(ctx, boot, program, private.Path) })
	if err != nil {
		return nil, ran, err
	}
	return runner, ran, nil
}

func (m *Manifest) prepare(ctx context.Context, boot game.Boot, program, private string) (p *Program, err error) {
	p = &Program{Name: m.Name, Folder: filepath.Join(private, "game"), Saves: filepath.Join(private, "saves")}
	var inside string
	if p.Source, inside, err = m.sourceOf(boot); err != nil {
		return nil, err
	}
	p.Path = filepath.Join(p.Folder, inside)
	unread, err := Mirror(ctx, p.Source, p.Folder, m.skips)
	for _, problem := range unread {
		boot.Output.NoteOnce("warnings", "left out of the game's copy: "+problem.Error())
	}
	own := m.folder
	if own == "" && err == nil {
		own = filepath.Join(private, "bridge")
		err = os.CopyFS(own, m.files)
	}
	if err := cmp.Or(err, os.Mkdir(p.Saves, 0o700), m.replaceIn(p.Folder)); err != nil {
		return nil, err
	}
	fill := strings.NewReplacer("{bridge}", own, "{game}", p.Path, "{folder}", p.Folder, "{saves}", p.Saves).Replace
	p.Command = exec.Command(program)
	for _, argument := range m.Command[1:] {
		p.Command.Args = append(p.Command.Args, fill(argument))
	}
	p.Command.Dir = p.Folder
	p.Command.Env = p.Command.Environ()
	for _, setting := range m.system().Env {
		p.Command.Env = append(p.Command.Env, fill(setting))
	}
	return p, nil
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return game.IsSignOf(pattern, filepath.Base(name)) })
}

func (m *Manifest) skips(name string, _ bool) bool { return matchesAny(m.Skip, name) }

// sourceOf returns the files of a game, and the name among them of the one that was booted, if one was.
func (m *Manifest) sourceOf(boot game.Boot) (files fs.FS, inside string, err error) {
	switch folder := boot.Files.Folder(); {
	case game.IsURL(boot.Path):
		return nil, "", fmt.Errorf("%s plays no URL; give one of %s", m.Name, strings.Join(m.Claims, ", "))
	case folder == "": // the demo
		return boot.Files, boot.Path, nil
	case folder == boot.Path:
		return boot.Files, "", m.checkFolder(boot)
	}
	data, err := boot.Files.ReadFile(boot.Path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no game at %s", boot.Path)
	}
	if err != nil || !matchesAny(m.Archives, boot.Path) {
		return boot.Files, filepath.Base(boot.Path), err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, "", fmt.Errorf("%s cannot be unpacked: %w", boot.Path, err)
	}
	var size uint64
	for _, file := range archive.File {
		if size += file.UncompressedSize64; file.UncompressedSize64 > mostUnpacked || size > mostUnpacked {
			return nil, "", fmt.Errorf("%s unpacks to over %d MB, which is the most", boot.Path, mostUnpacked>>20)
		}
	}
	return archive, "", nil
}

// checkFolder keeps a folder that is no game, which may be huge, from being copied.
func (m *Manifest) checkFolder(boot game.Boot) error {
	for _, claim := range m.Claims {
		if name, isOfFolder := strings.CutPrefix(claim, "*/"); isOfFolder {
			if _, err := fs.Stat(boot.Files, name); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("the folder %s is no game of %s, which takes %s", boot.Path, m.Name, strings.Join(m.Claims, ", "))
}

func (m *Manifest) replaceIn(folder string) error {
	for _, name := range m.Replace {
		to := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.Rename(to, to+replacedSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		data, err := fs.ReadFile(m.files, name)
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
			return err
		}
		if err := os.WriteFile(to, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
