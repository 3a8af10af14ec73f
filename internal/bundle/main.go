package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const bundleName = "playhead.mcpb"

//go:embed manifest.json
var manifestText []byte

// target is a program in the bundle. Its name ends with what uname says there.
type target struct{ system, processor, name string }

var targets = []target{
	{"darwin", "arm64", "playhead-Darwin-arm64"}, {"darwin", "amd64", "playhead-Darwin-x86_64"},
	{"linux", "arm64", "playhead-Linux-aarch64"}, {"linux", "amd64", "playhead-Linux-x86_64"},
	{"windows", "amd64", "playhead.exe"},
}

type object = map[string]any

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bundle VERSION FOLDER")
	}
	if err := release(os.DirFS("."), os.Args[1], os.Args[2], build); err != nil {
		log.Fatal(err)
	}
}

// build has the flags of .goreleaser.yaml, so that the two share their compiling.
func build(t target, path string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", path, "./cmd/playhead")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.processor), os.Stderr
	return cmd.Run()
}

// release writes the bundle into a folder, with the checkout's server.json made to name that very file.
func release(checkout fs.FS, version, folder string, build func(target, string) error) error {
	var entry, manifest object
	entryText, err := fs.ReadFile(checkout, "server.json")
	licence, missing := fs.ReadFile(checkout, "LICENSE")
	if err := errors.Join(err, missing, json.Unmarshal(entryText, &entry), json.Unmarshal(manifestText, &manifest), os.MkdirAll(folder, 0o755)); err != nil {
		return err
	}
	manifest["version"], manifest["description"] = version, entry["description"]
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	err = errors.Join(add(archive, "manifest.json", 0o644, indented(manifest)), add(archive, "LICENSE", 0o644, licence))
	for _, t := range targets {
		path := filepath.Join(folder, t.name)
		if err := build(t, path); err != nil {
			return fmt.Errorf("building %s: %w", t.name, err)
		}
		program, unread := os.ReadFile(path)
		err = errors.Join(err, unread, os.Remove(path), add(archive, "server/"+t.name, 0o755, program))
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		return err
	}
	named := entry["packages"].([]any)[0].(object)
	named["identifier"] = strings.Replace(named["identifier"].(string), fmt.Sprint("/v", entry["version"], "/"), "/v"+version+"/", 1)
	named["fileSha256"], entry["version"] = fmt.Sprintf("%x", sha256.Sum256(bundle.Bytes())), version
	return errors.Join(
		os.WriteFile(filepath.Join(folder, bundleName), bundle.Bytes(), 0o644),
		os.WriteFile(filepath.Join(folder, "server.json"), indented(entry), 0o644),
	)
}

func add(archive *zip.Writer, name string, mode fs.FileMode, content []byte) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	header.SetMode(mode)
	file, err := archive.CreateHeader(header)
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}

func indented(value object) []byte {
	text, _ := json.MarshalIndent(value, "", "  ") // it came from JSON
	return append(text, '\n')
}
