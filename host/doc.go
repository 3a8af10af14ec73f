// Package host is the MCP server. It starts, watches and restarts plugins, and
// routes calls and events between them and its clients. It never names an engine.
//
// Whatever a plugin does, every call gets an answer in time, and what was
// answered survives the plugin's death if its backend can restore sessions.
package host
