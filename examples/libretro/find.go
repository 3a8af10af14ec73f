package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The variables that RetroArch reads for the same folders.
const (
	coresVariable  = "LIBRETRO_DIRECTORY"
	systemVariable = "LIBRETRO_SYSTEM_DIRECTORY"
)

// installedCores returns the path of each core, by its name.
func installedCores() map[string]string {
	folders := []string{os.Getenv(coresVariable)}
	if folders[0] == "" {
		folders, _ = filepath.Glob("/usr/lib/*/libretro")
		folders = append(folders, "/usr/lib/libretro", "/usr/lib64/libretro")
	}
	cores := map[string]string{}
	for _, folder := range folders {
		files, _ := os.ReadDir(folder) // most systems have only one of them
		for _, file := range files {
			if name, ending, _ := strings.Cut(file.Name(), "_libretro."); ending == "so" || ending == "dylib" {
				cores[name] = filepath.Join(folder, file.Name())
			}
		}
	}
	return cores
}

func extensionOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// openCoreFor opens the named core, or else the first that takes the ROM's extension. A core is
// native code, so a caller or a replay file can only name one that is installed, never give a path.
func openCoreFor(romPath, name string) (*core, error) {
	cores := installedCores()
	names := slices.Sorted(maps.Keys(cores))
	advice := fmt.Sprintf("the cores are [%s]; install another, or set %s to their folder", strings.Join(names, ", "), coresVariable)
	if path, ok := cores[name]; ok {
		return openCore(name, path)
	} else if name != "" {
		return nil, fmt.Errorf("there is no core named %q: %s", name, advice)
	}
	for _, name := range names {
		c, err := openCore(name, cores[name])
		if err != nil {
			advice += "; " + err.Error()
		} else if slices.Contains(strings.Split(unix.BytePtrToString(c.info.extensions), "|"), extensionOf(romPath)) {
			return c, nil
		} else {
			c.close()
		}
	}
	return nil, fmt.Errorf("no core takes a file such as %s: %s", filepath.Base(romPath), advice)
}
