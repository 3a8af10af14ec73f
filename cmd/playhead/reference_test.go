package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/verbs"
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
	page.WriteString("\n## game\n\n" + verbs.Instructions + "\n")
	for _, verb := range verbs.All() {
		page.WriteString("\n" + verb.Tool.Reference(verbs.Generic.Prefix))
	}
	for _, backend := range builtins() {
		if len(backend.Verbs) > 0 {
			page.WriteString(ownNames(backend))
			continue
		}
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

// ownNames describes a stepped backend's tools, where they are not those of game_*.
func ownNames(backend *sdk.Backend) string {
	text := fmt.Sprintf("\n## %s\n\n%s\n\n`%[1]s_VERB` is `game_VERB` on this engine, less the arguments that it has no use for.\n",
		backend.Name, strings.TrimSpace(backend.Instructions))
	for _, tool := range backend.Tools {
		isVerb := slices.ContainsFunc(verbs.Abouts(), func(verb verbs.About) bool { return verb.Name == tool.Name })
		if !isVerb || tool.Name == verbs.Boot.Name && tool.Schema().Properties["path"] == nil {
			text += "\n" + tool.Reference(backend.Name+"_")
		}
	}
	return text
}
