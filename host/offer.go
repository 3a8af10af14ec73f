package host

import (
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// offer is a tool as clients see it.
type offer struct {
	listing   *mcp.Tool
	name      string // without the prefix
	onSession bool
	// One of these is set: for a plugin's tool, for one of the game_* tools, or for one of the host's own.
	backend *backend
	verb    *verbs.Declared
	own     *tool.Tool
}

// allOffers returns every tool that answers, listed or not.
func (h *Host) allOffers() (all []offer) {
	for _, t := range h.Tools() {
		all = append(all, offer{listing: listing(serverName+"_"+t.Name, t.Description, t.Schema(), t.ReadOnly, t.Destructive), name: t.Name, own: t})
	}
	all = append(all, verbOffers()...)
	for _, b := range h.backends {
		for _, t := range b.tools {
			t.backend = b
			all = append(all, t)
		}
	}
	return all
}

// offers checks a plugin's tools. An error completes "the NAME plugin ...".
func offers(description *pluginpb.Description) ([]offer, error) {
	if err := description.CheckNames(); err != nil {
		return nil, err
	}
	var tools []offer
	for _, t := range description.Tools {
		name := description.Name + "_" + t.Name
		var schema jsonschema.Schema
		listing := listing(name, t.Description, json.RawMessage(t.InputSchema), t.ReadOnly, t.Destructive)
		err := json.Unmarshal([]byte(t.InputSchema), &schema)
		if err == nil {
			err = tryListing(listing)
		}
		if err != nil {
			return nil, fmt.Errorf("has a bad schema for %s: %w", name, err)
		}
		tools = append(tools, offer{listing: listing, name: t.Name, onSession: schema.Properties["session_id"] != nil})
	}
	return tools, nil
}

func listing(name, description string, schema any, readOnly, destructive bool) *mcp.Tool {
	annotations := &mcp.ToolAnnotations{ReadOnlyHint: readOnly}
	if !readOnly {
		annotations.DestructiveHint = &destructive // clients take its absence for true
	}
	return &mcp.Tool{Name: name, Description: description, InputSchema: schema, Annotations: annotations}
}

// tryListing turns go-sdk's panic on a tool that it cannot serve into an error.
func tryListing(listing *mcp.Tool) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(listing, nil)
	return nil
}
