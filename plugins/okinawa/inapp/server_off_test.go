//go:build nomcp

package inapp

import (
	"bytes"
	"log"
	"os"
	"strings"
	"testing"
)

func TestListenOnlyWarns(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	app := New(still{}, Options{})
	if url, err := app.Listen(0); url != "" || err != nil || !strings.Contains(logged.String(), "WARN") {
		t.Errorf("got %q, %v, and logged %q", url, err, &logged)
	}
	app.KeyDown("w", 0)
	if !app.BeginFrame().Down("w") || !app.Running() {
		t.Error("the game does not run as it would with a server")
	}
}
