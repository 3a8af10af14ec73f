package bridge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// ManifestName is the file that makes a folder a bridge.
const ManifestName = "playhead-bridge.json"

// Manifest says what an engine claims, and how to start it. docs/bridge.md describes its members.
type Manifest struct {
	Name           string   `json:"name" required:"true"`
	Version        string   `json:"version"`
	Claims         []string `json:"claims" required:"true" min:"1"`
	Command        []string `json:"command" required:"true" min:"1"`
	Demo           string   `json:"demo"`
	Language       string   `json:"language"`
	CountsFromZero bool     `json:"counts_from_zero"`
	Instructions   string   `json:"instructions"`
	Options        []Option `json:"options"`
	// Variable is the one in the environment that may name the program, and Install says how to get that.
	Variable string   `json:"variable"`
	Install  string   `json:"install"`
	Archives []string `json:"archives"`
	Replace  []string `json:"replace"`
	Skip     []string `json:"skip"`
	System
	Linux   System `json:"linux"`
	Darwin  System `json:"darwin"`
	Windows System `json:"windows"`

	files fs.FS
	// folder is empty for a bridge that is not on disk.
	folder string
}

// System is the part of a manifest that may differ between operating systems.
type System struct {
	// Env has NAME=VALUE for each.
	Env []string `json:"env"`
	// Places are where else the program may be.
	Places []string `json:"places"`
}

// Option is one of an engine's own boot arguments.
type Option struct {
	Name string `json:"name" required:"true"`
	Type string `json:"type" required:"true" enum:"boolean,integer,number,string,strings"`
	Help string `json:"help"`
}

// ReadManifest reads that of the bridge in a folder.
func ReadManifest(folder string) (*Manifest, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	m, err := ManifestIn(os.DirFS(folder))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(folder, ManifestName), err)
	}
	m.folder = folder
	return m, nil
}

// ManifestIn is [ReadManifest] for a bridge that is embedded in a program. Each runner gets a copy of its files.
func ManifestIn(files fs.FS) (*Manifest, error) {
	text, err := fs.ReadFile(files, ManifestName)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any))); ok {
		return nil, fmt.Errorf("line %d is not JSON in UTF-8: %w", 1+bytes.Count(text[:bad.Offset], []byte("\n")), bad)
	}
	m := &Manifest{}
	if err := tool.Parse(text, m); err != nil {
		return nil, errors.New(strings.ReplaceAll(strings.TrimPrefix(err.Error(), "bad arguments: "), "argument", "member"))
	}
	m.files = files
	return m, m.check()
}

func (m *Manifest) check() error {
	if !pluginpb.IsBackendName(m.Name) {
		return fmt.Errorf("the name is %.40q; give a lower-case letter, then letters and digits", m.Name)
	}
	for _, pattern := range slices.Concat(m.Claims, m.Archives, m.Skip) {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" || strings.ContainsAny(strings.TrimPrefix(pattern, "*/"), `/\`) {
			return fmt.Errorf(`%.40q is no pattern; give a file's name, as "*.game", or a folder by a file in it, as "*/main.py"`, pattern)
		}
	}
	for _, name := range append([]string{cmp.Or(m.Demo, ManifestName)}, m.Replace...) {
		if info, err := fs.Stat(m.files, name); err != nil || info.IsDir() {
			return fmt.Errorf("there is no file %.80q; give a path from the manifest's folder, with forward slashes", name)
		}
	}
	for _, setting := range slices.Concat(m.Env, m.Linux.Env, m.Darwin.Env, m.Windows.Env) {
		if strings.Index(setting, "=") < 1 {
			return fmt.Errorf(`env has %.40q; give "NAME=VALUE"`, setting)
		}
	}
	names := map[string]bool{}
	for _, option := range m.Options {
		if names[option.Name] || strings.Trim(option.Name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" || option.Name == "" {
			return fmt.Errorf("an option is named %.40q; give each its own name, of lower-case letters, digits and _", option.Name)
		}
		names[option.Name] = true
	}
	return nil
}

// Engine returns the engine that the manifest declares. What one game can do is what its script says.
func (m *Manifest) Engine() game.Engine {
	e := game.Engine{
		Name: m.Name, Language: m.Language, CountsFromZero: m.CountsFromZero, Instructions: m.Instructions, Claims: m.Claims,
		Options: m.optionsExample(), Start: m.start, RunsAsUser: true, Project: m.projectOf,
		Features: game.Expressions | game.Edits | game.RAM | game.Snapshots | game.Views,
	}
	for c := range maps.Values(claims) {
		e.Features |= c.features
	}
	if m.Demo != "" {
		folder, _ := fs.Sub(m.files, path.Dir(m.Demo)) // it has been checked
		e.Samples = map[string]game.Sample{"demo": {FileName: path.Base(m.Demo), FS: folder}}
	}
	return e
}

// projectOf gives an archive none, as it may well lie among a stranger's files.
func (m *Manifest) projectOf(gamePath string) string {
	if matchesAny(m.Archives, gamePath) {
		return ""
	}
	return game.FolderOf(gamePath)
}

func (m *Manifest) optionsExample() any {
	if len(m.Options) == 0 {
		return nil
	}
	examples := map[string]any{"boolean": new(false), "integer": new(0), "number": new(0.0), "string": new(""), "strings": []string{}}
	var fields []reflect.StructField
	for i, option := range m.Options {
		fields = append(fields, reflect.StructField{
			Name: fmt.Sprint("Option", i), Type: reflect.TypeOf(examples[option.Type]),
			Tag: reflect.StructTag(fmt.Sprintf(`json:"%s,omitempty" help:%q`, option.Name, option.Help)),
		})
	}
	return reflect.New(reflect.StructOf(fields)).Elem().Interface()
}
