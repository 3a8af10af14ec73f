package host

import (
	"context"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Status is the result of playhead_status.
type Status struct {
	ViewerURL string          `json:"viewer_url"`
	Backends  []BackendStatus `json:"backends"`
}

// BackendStatus is the health of one backend.
type BackendStatus struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// State is "running", "restarting", or "failed" if it never started.
	State    string `json:"state"`
	Restarts int    `json:"restarts"`
	// Error is the latest failure, even if the plugin has restarted since.
	Error string `json:"error"`
}

// Status reports on every backend.
func (h *Host) Status() Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	status := Status{ViewerURL: h.config.ViewerURL, Backends: []BackendStatus{}}
	for _, b := range h.backends {
		state := "running"
		if b.description == nil {
			state = "failed"
		} else if b.live() == nil {
			state = "restarting"
		}
		status.Backends = append(status.Backends, BackendStatus{
			Name: b.Name, Version: b.description.GetVersion(), State: state, Restarts: b.restarts, Error: b.failure,
		})
	}
	return status
}

// Tools are the host's own, which clients see as playhead_NAME.
func (h *Host) Tools() []*tool.Tool {
	return []*tool.Tool{tool.New(tool.Spec{
		Name:        "status",
		Description: "The state of each backend, and the viewer's link.",
		Doc: "Returns `{viewer_url, backends: [{name, version, state, restarts, error}]}`. " +
			"`state` is `running`, `restarting`, or `failed` for a plugin that never started. " +
			"`error` is the latest failure, and stays after a restart. `viewer_url` is empty when there is no viewer.",
		ReadOnly: true,
	}, func(context.Context, *tool.Call, struct{}) (*tool.Result, error) {
		return tool.JSON(h.Status())
	})}
}
