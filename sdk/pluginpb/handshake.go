package pluginpb

import "github.com/hashicorp/go-plugin"

// Handshake is how the host and a plugin know each other. Its version changes
// only when an older plugin could no longer work: see docs/protocol.md.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "PLAYHEAD_PLUGIN",
	MagicCookieValue: "backend",
}

const (
	// SecretVariable is the environment variable with a plugin's secret, which
	// is new for each launch.
	SecretVariable = "PLAYHEAD_PLUGIN_SECRET"
	// SecretHeader is the metadata key under which the host sends that secret.
	SecretHeader = "playhead-secret"

	// WindowSize is the gRPC flow-control window of both ends, in bytes.
	WindowSize = 4 << 20

	// ActionAbandon closes a session whose client has gone. Every backend with
	// sessions offers it.
	ActionAbandon = "abandon"
	// ActionSleep closes a session that stays in the store, for another host to resume.
	ActionSleep = "sleep"
	// ActionOpen opens a session of the game at a path, for a person.
	ActionOpen = "open"
	// ActionTest runs a replay file.
	ActionTest = "test"
	// ActionRun plays a game with no session.
	ActionRun = "run"
	// ActionExport returns a session as a file.
	ActionExport = "export"
	// ActionTakeOver gives a person the controls until it is cancelled.
	ActionTakeOver = "take_over"
	// ActionInput says what that person holds.
	ActionInput = "input"
	// ActionReleaseInput lifts a live app's input gate.
	ActionReleaseInput = "release_input"
	// ActionTimeline outlines a session's branches. Anyone who may watch may call it.
	ActionTimeline = "timeline"

	// DefaultChunk is the chunk of a Watch that gives none.
	DefaultChunk = 15
)
