package host

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// From this version of MCP on, a server cannot send requests. It asks for
	// the roots in a result, and the client calls again with them.
	sessionlessProtocol = "2026-07-28"
	rootsKey            = "roots"

	// briefly is how long to trust a client that cannot announce a new root.
	briefly = 2 * time.Second
	forever = 100 * 365 * 24 * time.Hour
)

// rootOf is where a call's relative paths start. c may be nil. When known is
// false, the client must first be asked with [askForRoots].
func (e *endpoint) rootOf(ctx context.Context, c *client, request *mcp.CallToolRequest) (root string, known bool) {
	var answer *mcp.ListRootsResult
	if request.Params.RequestState == rootsKey {
		given, _ := request.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
		answer = cmp.Or(given, &mcp.ListRootsResult{})
	}
	if c == nil {
		c = &client{session: request.Session} // nothing can be remembered of it
	}
	isSessionless := request.ProtocolVersion() >= sessionlessProtocol && request.Params.Meta[mcp.MetaKeyProtocolVersion] != nil
	return e.rootFor(ctx, c, request.ClientCapabilities(), isSessionless, answer)
}

// rootFor takes the roots that came with a request, if any did.
func (e *endpoint) rootFor(
	ctx context.Context, c *client, capabilities *mcp.ClientCapabilities, isSessionless bool, answer *mcp.ListRootsResult,
) (root string, known bool) {
	if e.config.Root != "" {
		return e.config.Root, true
	}
	if capabilities == nil || capabilities.RootsV2 == nil {
		return e.workingDir, true
	}
	c.rootMu.Lock()
	defer c.rootMu.Unlock()
	switch {
	case answer != nil:
		c.root, c.rootUntil = firstRoot(answer), time.Now().Add(briefly)
	case time.Now().Before(c.rootUntil):
	case isSessionless:
		return "", false
	default:
		ctx, cancel := context.WithTimeout(ctx, e.config.limits.roots)
		defer cancel()
		// A client that does not answer is not asked again, and has no root.
		roots, _ := c.session.ListRoots(ctx, nil)
		if !errors.Is(ctx.Err(), context.Canceled) {
			c.root, c.rootUntil = firstRoot(roots), time.Now().Add(forever)
		}
	}
	return cmp.Or(c.root, e.workingDir), true
}

func askForRoots() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}, RequestState: rootsKey}
}

func (e *endpoint) forgetRoot(_ context.Context, request *mcp.RootsListChangedRequest) {
	if c := e.clientOf(request.Session); c != nil {
		c.rootMu.Lock()
		defer c.rootMu.Unlock()
		c.rootUntil = time.Time{}
	}
}

// firstRoot is the first root that is a folder on this machine, if any is.
func firstRoot(result *mcp.ListRootsResult) string {
	if result == nil {
		return ""
	}
	for _, root := range result.Roots {
		if root == nil {
			continue
		}
		uri, err := url.Parse(root.URI)
		if err != nil || uri.Scheme != "file" {
			continue
		}
		path := uri.Path
		if runtime.GOOS == "windows" {
			path = strings.TrimPrefix(path, "/") // file:///C:/games
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return filepath.Clean(path)
		}
	}
	return ""
}
