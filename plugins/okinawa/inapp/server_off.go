//go:build nomcp

package inapp

import "log/slog"

// Listen logs a warning and does nothing, as this build leaves the server out.
func (a *App) Listen(port int) (url string, err error) {
	slog.Warn("this build has no MCP server; build without the tag nomcp to have one", "port", port)
	return "", nil
}
