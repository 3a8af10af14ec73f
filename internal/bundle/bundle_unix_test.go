//go:build unix

package main

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTheBundleStartsThisMachinesProgramAndIsNamedByItsHash(t *testing.T) {
	folder, installed := t.TempDir(), filepath.Join(t.TempDir(), "with a space")
	err := release(os.DirFS("../.."), "9.8.7", folder, func(t target, path string) error {
		return os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\necho %s/%s $#\n", t.system, t.processor), 0o600)
	})
	if err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(filepath.Join(folder, bundleName))
	entry, _ := os.ReadFile(filepath.Join(folder, "server.json"))
	for _, want := range []string{fmt.Sprintf(`"fileSha256": "%x"`, sha256.Sum256(content)), "/releases/download/v9.8.7/" + bundleName, `"version": "9.8.7"`} {
		if !strings.Contains(string(entry), want) {
			t.Errorf("the entry lacks %s: %s", want, entry)
		}
	}

	archive, err := zip.OpenReader(filepath.Join(folder, bundleName))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	var manifest struct {
		Server struct {
			Config struct {
				Command string
				Args    []string
			} `json:"mcp_config"`
		}
	}
	if err := os.CopyFS(installed, archive); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(installed, "manifest.json"))
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(text), "${__dirname}", installed)), &manifest); err != nil {
		t.Fatal(err)
	}
	config := manifest.Server.Config
	if said, err := exec.Command(config.Command, config.Args...).CombinedOutput(); string(said) != runtime.GOOS+"/"+runtime.GOARCH+" 0\n" {
		t.Errorf("%v: %s", err, said)
	}
}
