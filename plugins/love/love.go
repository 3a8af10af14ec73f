package love

import (
	"embed"
	"io/fs"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

//go:embed engine
var embedded embed.FS

// Manifest returns LÖVE's.
func Manifest() *bridge.Manifest {
	files, _ := fs.Sub(embedded, "engine") // the name is valid
	manifest, err := bridge.ManifestIn(files)
	if err != nil {
		panic(err)
	}
	return manifest
}

// Backend returns the plugin.
func Backend() *sdk.Backend { return lockstep.New(Manifest().Engine()).Plugin() }
