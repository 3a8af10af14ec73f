package main

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/host"
)

var update = flag.Bool("update", false, "write docs/tools.md from the declarations")

const mendReference = "go test ./cmd/playhead -run TestToolReference -update"

func TestToolReference(t *testing.T) {
	const path = "../../docs/tools.md"
	var page strings.Builder
	page.WriteString("# Tools\n\n<!-- Generated from the declarations by: " + mendReference + " -->\n\n" +
		"[The server](server.md#rules-for-every-tool) has the rules that every tool follows.\n\n## playhead\n")
	for _, tool := range new(host.Host).Tools() {
		page.WriteString("\n" + tool.Reference("playhead_"))
	}
	for _, backend := range builtins() {
		page.WriteString("\n## " + backend.Name + "\n\n" + strings.TrimSpace(backend.Instructions) + "\n")
		for _, tool := range backend.Tools {
			page.WriteString("\n" + tool.Reference(backend.Name+"_"))
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadFile(path); strings.ReplaceAll(string(kept), "\r\n", "\n") != page.String() {
		t.Errorf("docs/tools.md differs from the declarations; run: %s", mendReference)
	}
}

// Every client's model reads the list of tools, on every turn.
func TestToolListFitsItsBudget(t *testing.T) {
	const maxBytes, maxTools = 22_000, 38
	h, err := (&hostFlags{PluginDir: t.TempDir()}).startHost()
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	session, err := connect(t.Context(), h)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	declared := len(h.Tools())
	for _, backend := range builtins() {
		declared += len(backend.Tools)
	}
	text, _ := json.Marshal(list)
	t.Logf("%d tools in %d bytes", len(list.Tools), len(text))
	if len(list.Tools) != declared || declared >= maxTools || len(text) >= maxBytes {
		t.Errorf("want all %d tools, fewer than %d, in under %d bytes", declared, maxTools, maxBytes)
	}
	if found := regexp.MustCompile(`"(anyOf|oneOf|\$ref)":|"type":\[`).Find(text); found != nil {
		t.Errorf("a schema has %s, which some clients mishandle", found)
	}
}
