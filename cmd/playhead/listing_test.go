package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
)

func folderWith(t testing.TB, files ...string) string {
	root := t.TempDir()
	for _, name := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// listed returns the families of tools that a client is shown. Every client's model reads that list on
// every turn, so it must fit its budget.
func listed(t *testing.T, session *mcp.ClientSession) (families []string) {
	t.Helper()
	const maxBytes, maxTools, maxInstructions = 22_000, 40, 1800
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(list)
	instructions := session.InitializeResult().Instructions
	t.Logf("%d tools in %d bytes, and %d characters of instructions", len(list.Tools), len(text), len(instructions))
	if len(list.Tools) > maxTools || len(text) > maxBytes || len(instructions) > maxInstructions {
		t.Errorf("want at most %d, %d and %d", maxTools, maxBytes, maxInstructions)
	}
	if found := regexp.MustCompile(`"(anyOf|oneOf|\$ref)":|"type":\[`).Find(text); found != nil {
		t.Errorf("a schema has %s, which some clients mishandle", found)
	}
	for _, tool := range list.Tools {
		family, _, _ := strings.Cut(tool.Name, "_")
		families = append(families, family)
	}
	slices.Sort(families)
	return slices.Compact(families)
}

func TestTheToolsThatAreListed(t *testing.T) {
	for name, c := range map[string]struct {
		flags hostFlags
		files []string
		want  string
	}{
		"an empty folder": {want: "game okinawa playhead"},
		"carts":           {files: []string{"a.p8"}, want: "okinawa pico8 playhead"},
		"only pico8":      {flags: hostFlags{Backends: []string{"pico8"}}, want: "pico8 playhead"},
		"only okinawa":    {flags: hostFlags{Backends: []string{"okinawa"}}, want: "okinawa playhead"},
		"said outright":   {flags: hostFlags{Tools: []string{"game"}}, files: []string{"a.p8"}, want: "game playhead"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PICO8_BIN", "")
			c.flags.Root, c.flags.PluginDir = folderWith(t, c.files...), t.TempDir()
			h, err := c.flags.startHost()
			if err != nil {
				t.Fatal(err)
			}
			defer h.Close()
			session, err := connect(t.Context(), h)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			if got := strings.Join(listed(t, session), " "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if name == "only okinawa" {
				return
			}
			// Whatever is listed, both names answer, and reach the same session.
			for _, call := range []mcp.CallToolParams{
				{Name: "pico8_boot", Arguments: map[string]any{"cart_path": "demo"}}, {Name: "game_step"}, {Name: "pico8_step"},
			} {
				if result, err := session.CallTool(t.Context(), &call); err != nil || result.IsError {
					t.Errorf("%s: %v, %v", call.Name, result, err)
				}
			}
		})
	}
}

func TestAClientsOwnRootDecidesItsListForGood(t *testing.T) {
	t.Setenv("PICO8_BIN", "")
	t.Chdir(t.TempDir())
	h, err := (&hostFlags{PluginDir: t.TempDir()}).startHost()
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	server := httptest.NewServer(h.Handler("secret"))
	defer server.Close()
	client, uri := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil), "file://"+filepath.ToSlash(folderWith(t, "a.p8"))
	client.AddRoots(&mcp.Root{URI: uri})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: withToken("secret")}},
		&mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	first := listed(t, session)
	client.RemoveRoots(uri)
	if second := listed(t, session); !slices.Contains(first, "pico8") || !slices.Equal(first, second) {
		t.Errorf("it was shown %v, and then %v", first, second)
	}
}

func TestWhichFoldersAreForCarts(t *testing.T) {
	t.Setenv("PICO8_BIN", "")
	stepped := []host.Claimant{
		{Name: pico8Name, Claims: []string{"*.p8", "*.lua"}},
		{Name: "other", Claims: []string{"*.html", "*/main.lua", "*/project.godot", "http://"}},
	}
	for files, want := range map[string]bool{
		"": false, "a.lua": false, "a.p8.rom": false, "A.P8.PNG": true, "a/b/c/a.p8": true, "a/b/c/d/a.p8": false, ".old/a.p8": false,
		"a.p8 main.lua export/a.html": true, "carts/a.p8 site/index.html": false, "carts/a.p8 main.lua": false,
		"a.p8 port/project.godot": false, "carts/a.p8 node_modules/x/index.html .cache/main.lua": true,
	} {
		if got := preferredTools(folderWith(t, strings.Fields(files)...), stepped) == pico8Name; got != want {
			t.Errorf("%s: got %v", files, got)
		}
	}
	t.Setenv("PICO8_BIN", "pico8")
	if preferredTools(t.TempDir(), stepped) != pico8Name {
		t.Error("PICO8_BIN makes no difference")
	}
}
