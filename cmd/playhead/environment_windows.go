package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// MCP clients pass on only a few variables. Engines are looked for under these, and Edge and Steam under one
// that is not among them.
func init() {
	for name, id := range map[string]*windows.KNOWNFOLDERID{
		"ProgramFiles": windows.FOLDERID_ProgramFiles, "ProgramFiles(x86)": windows.FOLDERID_ProgramFilesX86, "LocalAppData": windows.FOLDERID_LocalAppData,
	} {
		if os.Getenv(name) != "" {
			continue
		}
		if folder, err := windows.KnownFolderPath(id, windows.KF_FLAG_DEFAULT); err == nil {
			_ = os.Setenv(name, folder) // without it, the engine's own variable still works
		}
	}
}
