package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/playhead-dev/playhead/host"
)

// httpToken is the token for MCP over HTTP. It is kept from one run to the
// next, so that a client's entry stays good.
func httpToken() (string, error) {
	if token := strings.TrimSpace(os.Getenv(host.TokenVariable)); token != "" {
		return token, nil
	}
	token, err := storedToken()
	if err != nil {
		return "", fmt.Errorf("keeping the HTTP token: %w; or set %s", err, host.TokenVariable)
	}
	return token, nil
}

func storedToken() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(config, "playhead", "token")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createToken(path); err != nil {
			return "", err
		}
		text, err = os.ReadFile(path)
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if err == nil && token == "" {
		err = fmt.Errorf("%s is empty: delete it", path)
	}
	return token, err
}

// createToken links a finished file into place, so that of two hosts starting
// at once neither reads half a token, and both keep the same one.
func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "token-*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintln(file, rand.Text())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
