package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const sdkModule = "github.com/playhead-dev/playhead"

// starter is a plugin that is built and tested like any other package. A new one is a copy of it,
// under another name.
//
//go:embed starter
var starter embed.FS

// bridges has a starter in each other language.
//
//go:embed bridges/python/*.py bridges/python/*.json bridges/python/demo/*.py bridges/js
var bridges embed.FS

const starterName = "starter"

type pluginNewCmd struct {
	Name string `arg:"" help:"The backend's name, and its folder: lower-case letters and digits."`
	Lang string `enum:"go,python,js" default:"go" help:"go, or python or js for a bridge: a manifest and a script, with nothing to build."`
	SDK  string `name:"sdk" placeholder:"DIR" help:"Build on this checkout of Playhead, not on the published module."`
}

func (c *pluginNewCmd) Run(ctx context.Context) error {
	if err := checkNewName(c.Name); err != nil {
		return err
	}
	if c.Lang != "go" {
		return c.writeBridge()
	}
	module, err := c.moduleFile()
	if err == nil {
		err = c.copyStarter(starter, starterName)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(c.write("go.mod", module), c.write(".gitignore", []byte("/"+pluginPrefix+"*\n"))); err != nil {
		return err
	}
	// This completes go.mod and go.sum. go mod tidy would too, but it also downloads what the
	// dependencies' own tests need.
	resolve := exec.CommandContext(ctx, "go", "list", "-mod=mod", "-deps", "-test", ".")
	resolve.Dir, resolve.Env, resolve.Stderr = c.Name, append(os.Environ(), "GOWORK=off"), os.Stderr
	if err := resolve.Run(); err != nil {
		return fmt.Errorf("%s is written, but Go could not get its dependencies (%w); run go mod tidy there, or start over with --sdk and a checkout of Playhead", c.Name, err)
	}
	_, err = fmt.Printf(`Wrote the plugin %[1]s. Its game is in game.go. Next:

  cd %[1]s
  go test
  go build
  playhead --plugin-dir . --backends %[1]s play demo

After go install, Playhead finds it on PATH, and agents get %[1]s_boot, %[1]s_step and the rest.
`, c.Name)
	return err
}

func checkNewName(name string) error {
	const most = pluginpb.MaxToolName - len("_boot_check")
	if !pluginpb.IsBackendName(name) || len(name) > most {
		return fmt.Errorf("%q cannot name a plugin; give a lower-case letter, then letters and digits, at most %d in all", name, most)
	}
	taken, err := builtinPlugins()
	if name == "playhead" || slices.ContainsFunc(taken, func(p host.Plugin) bool { return p.Name == name }) {
		return fmt.Errorf("the name %s is in use; choose another", name)
	}
	return err
}

// moduleFile returns a go.mod. The module's name makes go build name the program as a plugin must be.
func (c *pluginNewCmd) moduleFile() ([]byte, error) {
	// Go raises this version to the SDK's. Without one, it would require every module that any
	// dependency has ever heard of.
	text := "module " + pluginPrefix + c.Name + "\n\ngo 1.26\n"
	if c.SDK != "" {
		checkout, err := filepath.Abs(c.SDK)
		if _, missing := os.Stat(filepath.Join(checkout, "sdk", "pluginpb", "plugin.proto")); missing != nil {
			return nil, fmt.Errorf("--sdk %s is not a checkout of Playhead; give the folder that holds its go.mod and sdk", c.SDK)
		}
		return fmt.Appendf(nil, "%s\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", text, sdkModule, checkout), err
	}
	// A release is matched exactly. Any other build leaves the choice to Go.
	if v := version(); strings.HasPrefix(v, "v") && !strings.ContainsAny(v, "-+") {
		text += "\nrequire " + sdkModule + " " + v + "\n"
	}
	return []byte(text), nil
}

func (c *pluginNewCmd) writeBridge() error {
	if c.SDK != "" {
		return errors.New("--sdk is for a plugin in Go; a bridge needs none")
	}
	if err := c.copyStarter(bridges, "bridges/"+c.Lang); err != nil {
		return err
	}
	_, err := fmt.Printf(`Wrote the bridge %[1]s. Its manifest is %[2]s, and its game is in demo. Next:

  playhead plugin check %[1]s
  playhead --plugin-dir %[1]s --backends %[1]s play demo

Move the folder into the plugin folder, which playhead plugin list names, and agents can boot its games.
`, c.Name, bridge.ManifestName)
	return err
}

// copyStarter makes the plugin's folder from one of some files.
func (c *pluginNewCmd) copyStarter(files fs.FS, folder string) error {
	return fs.WalkDir(files, folder, func(path string, file fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path, folder)
		if file.IsDir() {
			if err = os.Mkdir(filepath.Join(c.Name, name), 0o777); errors.Is(err, fs.ErrExist) {
				err = fmt.Errorf("%s is there already; choose another name, or move it away", c.Name)
			}
			return err
		}
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		return c.write(name, bytes.ReplaceAll(text, []byte(starterName), []byte(c.Name)))
	})
}

func (c *pluginNewCmd) write(name string, text []byte) error {
	return os.WriteFile(filepath.Join(c.Name, name), text, 0o666)
}
