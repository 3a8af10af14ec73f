package main

import (
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// The suite fails if a scenario fails that is not listed as not applying, and if one that is listed passes.
func TestMCPConformance(t *testing.T) {
	folder := nodeProject(t)
	plugins := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", filepath.Join(plugins, "playhead-plugin-test"), "../../testdata/conformance/plugin").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Setenv("PLAYHEAD_PLUGIN_DIR", plugins)
	address, token := serveOverHTTP(t)
	server, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	// The suite cannot send a token. This adds one, and leaves Host and Origin as they came.
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: server.Scheme, Host: server.Host})
	proxy.Transport, proxy.ErrorLog = withToken(token), log.New(io.Discard, "", 0)
	front := httptest.NewServer(proxy)
	defer front.Close()

	suite := exec.CommandContext(t.Context(), "node", "node_modules/@modelcontextprotocol/conformance/dist/index.js",
		"server", "--url", front.URL+server.Path, "--suite", "all", "--expected-failures", "../conformance/not-applicable.yml")
	suite.Dir = folder
	output, err := suite.CombinedOutput()
	if passed := regexp.MustCompile(`(?m)^✓ `).FindAll(output, -1); err != nil || len(passed) < 10 {
		t.Errorf("%v:\n%s", err, output)
	}
}
