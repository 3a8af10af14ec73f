package host

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Offering returns the names of the backends that have an action.
func (h *Host) Offering(action string) (backendNames []string) {
	for _, b := range h.backends {
		if slices.Contains(b.description.GetActions(), action) {
			backendNames = append(backendNames, b.Name)
		}
	}
	return backendNames
}

// Act runs one of a backend's actions, on a session unless sessionID is empty.
func (h *Host) Act(ctx context.Context, backendName, sessionID, action string, arguments json.RawMessage) *tool.Result {
	return h.ActWithProgress(ctx, backendName, sessionID, action, arguments, nil)
}

// ActWithProgress is [Host.Act] that passes on the action's reports, unless onProgress is nil.
func (h *Host) ActWithProgress(
	ctx context.Context, backendName, sessionID, action string, arguments json.RawMessage, onProgress func(*pluginpb.Progress),
) *tool.Result {
	b := h.backendNamed(backendName)
	if b == nil {
		return tool.Refusal(fmt.Errorf("no backend named %.40q is running; playhead doctor tells what was found", backendName))
	}
	return b.invoke(ctx, &invocation{
		backend: b, name: action, label: action, action: true, arguments: arguments, root: h.root(),
		onSession: sessionID != "", sessionID: sessionID, began: time.Now(), onProgress: onProgress,
	})
}
