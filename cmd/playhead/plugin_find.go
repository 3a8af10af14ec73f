package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/host"
)

// pluginPrefix starts the name of a plugin's file. The rest is its backend's name.
const pluginPrefix = "playhead-plugin-"

// findPlugins returns the built-in plugins, then those of the plugin folder, then those on PATH.
// Where two have one name, the host takes the first and reports the other.
func (f *hostFlags) findPlugins() ([]host.Plugin, error) {
	plugins, err := builtinPlugins()
	if err != nil {
		return nil, err
	}
	own, err := f.pluginFolder()
	if err != nil {
		return nil, err
	}
	plugins = append(plugins, bridgesIn(own)...)
	for _, folder := range append([]string{own}, filepath.SplitList(os.Getenv("PATH"))...) {
		// A relative folder would run whatever the project that is being played has put there.
		if !filepath.IsAbs(folder) {
			continue
		}
		files, _ := os.ReadDir(folder) // PATH often names folders that are not there
		for _, file := range files {
			plugin, isNamedSo := pluginAt(filepath.Join(folder, file.Name()))
			// In the plugin folder, a file that cannot run is a mistake to be reported.
			if isNamedSo && !file.IsDir() && (folder == own || isProgram(plugin.Path)) && !slices.ContainsFunc(plugins, sameAs(plugin)) {
				plugins = append(plugins, plugin)
			}
		}
	}
	return plugins, nil
}

// pluginFolder is empty for a user without a config folder.
func (f *hostFlags) pluginFolder() (string, error) {
	if f.PluginDir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", nil
		}
		return filepath.Join(config, "playhead", "plugins"), nil
	}
	if info, err := os.Stat(f.PluginDir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("the plugin folder %s is not a folder; give one that exists", f.PluginDir)
	}
	return filepath.Abs(f.PluginDir)
}

// pluginAt reports whether the file is named as a plugin is. If not, the plugin has no name.
func pluginAt(path string) (host.Plugin, bool) {
	name, isNamedSo := strings.CutPrefix(filepath.Base(path), pluginPrefix)
	if !isNamedSo {
		return host.Plugin{Path: path}, false
	}
	if runtime.GOOS == "windows" {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return host.Plugin{Name: name, Path: path}, true
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// sameAs knows a plugin that is found twice, as through /bin and /usr/bin.
func sameAs(plugin host.Plugin) func(host.Plugin) bool {
	return func(other host.Plugin) bool {
		if other.Name != plugin.Name {
			return false
		}
		a, _ := os.Stat(plugin.Path) // SameFile is false for nil
		b, _ := os.Stat(other.Path)
		return os.SameFile(a, b)
	}
}

// chosenPlugins returns those that --backends names, or else all.
func (f *hostFlags) chosenPlugins() ([]host.Plugin, error) {
	plugins, err := f.findPlugins()
	if err != nil {
		return nil, err
	}
	var found, chosen []string
	for _, plugin := range plugins {
		if !slices.Contains(found, plugin.Name) {
			found = append(found, plugin.Name)
		}
	}
	for _, name := range f.Backends {
		if name = strings.TrimSpace(name); slices.Contains(found, name) {
			chosen = append(chosen, name)
		} else if name != "" {
			return nil, noSuchBackend(name, found)
		}
	}
	return slices.DeleteFunc(plugins, func(p host.Plugin) bool { return chosen != nil && !slices.Contains(chosen, p.Name) }), nil
}
