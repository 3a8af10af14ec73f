package host

import (
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

const maxToolName = 30

// toolName keeps "_" out of a backend's name, so that no two can clash.
var toolName = regexp.MustCompile(`^[a-z][a-z0-9]* [a-z][a-z0-9_]*$`)

// offer is a plugin's tool as clients see it.
type offer struct {
	listing   *mcp.Tool
	name      string // without the prefix
	onSession bool
}

// offers checks a plugin's tools. An error completes "the NAME plugin ...".
func offers(backendName string, description *pluginpb.Description) ([]offer, error) {
	var tools []offer
	seen := map[string]bool{}
	for _, t := range description.Tools {
		name := backendName + "_" + t.Name
		if !toolName.MatchString(backendName+" "+t.Name) || len(name) > maxToolName || seen[name] {
			return nil, fmt.Errorf("has a tool named %q; a name is used once, and has at most %d lower-case letters, digits and underscores", name, maxToolName)
		}
		seen[name] = true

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
