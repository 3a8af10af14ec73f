package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func manualPages(t *testing.T) []string {
	pages, _ := filepath.Glob("../../docs/*.md")
	if len(pages) == 0 {
		t.Fatal("there are no pages")
	}
	return append(pages, "../../README.md", "../../CHANGELOG.md")
}

// A page's blocks of calls are made in order, beside the games that it may name. A diff edits one of those.
func TestTheManualsExamples(t *testing.T) {
	if raceDetector {
		t.Skip("its searches would run out of time")
	}
	for _, page := range manualPages(t) {
		text := strings.ReplaceAll(textOf(t, page), "\r\n", "\n")
		if !strings.Contains(text, "```calls") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			backend := strings.TrimSuffix(filepath.Base(page), ".md")
			if check := lacks[backend]; check == nil {
				backend = "pico8"
			} else if err := check(t.Context()); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			t.Parallel()
			a := startAgentOn(t, backend)
			for _, games := range []string{"../../examples/carts", "../../plugins/web/demo"} {
				if err := os.CopyFS(a.root, os.DirFS(games)); err != nil {
					t.Fatal(err)
				}
			}
			for _, block := range regexp.MustCompile("(?s)```(calls|diff)\n(.*?)```").FindAllStringSubmatch(text, -1) {
				if block[1] == "calls" {
					a.follow(block[2])
				} else {
					a.apply(block[2])
				}
			}
		})
	}
}

func startAgentOn(t testing.TB, backend string) *mcpAgent {
	t.Helper()
	root := t.TempDir()
	cmd := playhead(t, "--root", root, "--backends", backend)
	cmd.Env = append(cmd.Env, "PICO8_MCP_VIEWER=0")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &mcpAgent{session, t, root, cmd.Process.Pid}
}

var callAndResult = regexp.MustCompile(`(?m)^(\w+) +(\{.*)\n((?: .*\n)*)`)

// follow makes the calls of a transcript. A result must have what is indented under its call or, where
// nothing is, be no error.
func (a *mcpAgent) follow(transcript string) {
	a.t.Helper()
	calls := callAndResult.FindAllStringSubmatch(transcript, -1)
	if rest := strings.TrimSpace(callAndResult.ReplaceAllString(transcript, "")); rest != "" || calls == nil {
		a.t.Fatalf("this is no call with its result: %q", rest)
	}
	for _, call := range calls {
		var args arguments
		var want any
		if json.Unmarshal([]byte(call[2]), &args) != nil || call[3] != "" && json.Unmarshal([]byte(call[3]), &want) != nil {
			a.t.Fatalf("this is not JSON: %s", call[0])
		}
		got := a.attempt(call[1], args)
		for call[1] == "game_boot" && got.json["state"] == "loading" { // on a busy machine
			got = a.attempt(call[1], args)
		}
		if want == nil && got.isError || want != nil && !contains(got.json, want) {
			a.t.Fatalf("%s %s\ngot  %s\nwant %s", call[1], call[2], got.text, strings.TrimSpace(call[3]))
		}
	}
}

// apply changes a line in whichever file has it.
func (a *mcpAgent) apply(diff string) {
	a.t.Helper()
	removed, added, _ := strings.Cut(strings.TrimSpace(diff), "\n")
	files, _ := filepath.Glob(filepath.Join(a.root, "*.*"))
	for _, path := range files {
		if text := textOf(a.t, path); strings.Contains(text, removed[1:]) {
			a.write(filepath.Base(path), strings.Replace(text, removed[1:], added[1:], 1))
			return
		}
	}
	a.t.Fatalf("no file has the line %s", removed)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, heading, unlinked := regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*?)\r?$`), regexp.MustCompile(`[^\pL\d_ -]`)
	for _, page := range manualPages(t) {
		for _, found := range link.FindAllStringSubmatch(textOf(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			_, err := os.Stat(target)
			isThere := err == nil && found[2] == ""
			if err == nil && !isThere {
				for _, h := range heading.FindAllStringSubmatch(textOf(t, target), -1) {
					isThere = isThere || found[2] == strings.ReplaceAll(unlinked.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
				}
			}
			if !isThere {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), found[0][1:])
			}
		}
	}
}
