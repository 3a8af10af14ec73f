package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/love"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

const bridgeFlag = "--bridge"

// bridgeAt returns the plugin for a folder with a manifest, or for that manifest. It is this binary again.
func bridgeAt(path string) (plugin host.Plugin, isBridge bool) {
	if filepath.Base(path) == bridge.ManifestName {
		path = filepath.Dir(path)
	}
	folder, err := filepath.Abs(path)
	if _, missing := os.Stat(filepath.Join(folder, bridge.ManifestName)); err != nil || missing != nil {
		return plugin, false
	}
	name := filepath.Base(folder) // for a manifest that is at fault, which its process then reports
	if manifest, err := bridge.ReadManifest(folder); err == nil {
		name = manifest.Name
	}
	self, err := os.Executable()
	return host.Plugin{Name: name, Path: self, Args: []string{"builtin", "bridge", bridgeFlag, folder}}, err == nil
}

// bridgeFolder is empty for a plugin that is no bridge on disk.
func bridgeFolder(plugin host.Plugin) string {
	if len(plugin.Args) == 4 && plugin.Args[2] == bridgeFlag {
		return plugin.Args[3]
	}
	return ""
}

// bridgesIn returns the bridge that the plugin folder is, and those that are in it. A manifest runs as the
// user, so none is looked for anywhere else.
func bridgesIn(folder string) (plugins []host.Plugin) {
	if folder == "" {
		return nil
	}
	places := []string{folder}
	entries, _ := os.ReadDir(folder) // the usual one is mostly not there
	for _, entry := range entries {
		if entry.Name() != bridge.ManifestName {
			places = append(places, filepath.Join(folder, entry.Name()))
		}
	}
	for _, place := range places {
		if plugin, isBridge := bridgeAt(place); isBridge {
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

func serveBridge(folder string) error {
	manifest, err := bridge.ReadManifest(folder)
	if err != nil {
		return err
	}
	backend := lockstep.New(manifest.Engine()).Plugin()
	backend.Version = manifest.Version
	sdk.Serve(backend)
	return nil
}

// checkBridges says whether the engine of each is installed.
func checkBridges(_ context.Context, p patient) (findings []finding) {
	manifests := []*bridge.Manifest{love.Manifest()}
	folder, _ := p.flags.pluginFolder() // the host has started with it
	for _, plugin := range bridgesIn(folder) {
		if manifest, err := bridge.ReadManifest(bridgeFolder(plugin)); err == nil {
			manifests = append(manifests, manifest)
		}
	}
	for _, m := range manifests {
		switch program, err := m.FindProgram(); {
		case !p.runs(m.Name):
		case err == nil:
			findings = append(findings, finding{found, m.Name, program})
		case os.Getenv(m.Variable) != "":
			findings = append(findings, finding{fault, m.Name, err.Error()})
		default:
			findings = append(findings, finding{absent, m.Name, err.Error()})
		}
	}
	return findings
}
