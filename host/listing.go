package host

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/verbs"
)

const generalInstructions = "Playhead plays and debugs running games. A result is one JSON object, then any pictures. " +
	"Without session_id a tool uses your newest session; over HTTP without an MCP session, always give it. " +
	"playhead_status has the link of the viewer, where the user can watch and take over."

// Claimant is a running backend that the game_* tools reach, and the games that it claims.
type Claimant struct {
	Name   string
	Claims []string
}

// checkTools refuses a family that there could never be.
func (h *Host) checkTools() error {
	known := append([]string{verbFamily}, namesOf(h.backends)...)
	for _, name := range h.config.Tools {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there are no tools named %q to list; choose from: %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// familiesFor returns whose tools a client with some root is shown. Every other tool still answers. The
// answer for a root never changes, as many clients never read the list twice.
func (h *Host) familiesFor(root string) []string {
	if len(h.config.Tools) > 0 {
		return h.config.Tools
	}
	families, _ := h.families.LoadOrStore(root, sync.OnceValue(func() []string { return h.chooseFamilies(root) }))
	return families.(func() []string)()
}

func (h *Host) chooseFamilies(root string) (families []string) {
	var stepped []Claimant
	hasClaims := false
	for _, b := range h.backends {
		if b.servesVerbs() {
			stepped = append(stepped, Claimant{b.Name, b.description.Claims})
		}
		if b.servesVerbs() && len(b.description.Claims) > 0 {
			hasClaims = true
		} else if b.description != nil {
			families = append(families, b.Name)
		}
	}
	if !hasClaims {
		return families
	}
	if h.config.Prefer != nil {
		if preferred := h.config.Prefer(root, stepped); preferred != "" {
			return append(families, preferred)
		}
	}
	return append(families, verbFamily)
}

// instructions are sent before a client can be asked for its root, so they must serve whichever list it gets.
func (h *Host) instructions() string {
	parts, families := []string{generalInstructions}, h.familiesFor(h.root())
	if len(h.stepped()) > 0 {
		parts = append(parts, verbs.Instructions)
	}
	for _, b := range h.backends {
		if text := strings.TrimSpace(b.description.GetInstructions()); text != "" && slices.Contains(families, b.Name) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n\n")
}

// filterTools leaves out of a list of tools those that its client is not shown.
func (e *endpoint) filterTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*mcp.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		families := e.familiesOf(ctx, request.(*mcp.ListToolsRequest))
		list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(t *mcp.Tool) bool {
			family, _, _ := strings.Cut(t.Name, "_")
			return family != serverName && !slices.Contains(families, family)
		})
		return list, nil
	}
}

// familiesOf gives a client the same answer for as long as it is connected, even if its root changes.
func (e *endpoint) familiesOf(ctx context.Context, request *mcp.ListToolsRequest) []string {
	c := e.clientOf(request.Session)
	if c == nil {
		return e.familiesFor(e.root())
	}
	c.listing.Do(func() {
		isSessionless := request.ProtocolVersion() >= sessionlessProtocol && request.Params != nil && request.Params.Meta[mcp.MetaKeyProtocolVersion] != nil
		root, known := e.rootFor(ctx, c, request.ClientCapabilities(), isSessionless, nil)
		if !known { // it can be asked only in the result of a call
			root = e.root()
		}
		c.families = e.familiesFor(root)
	})
	return c.families
}
