// Package bridge carries a [game.Runner] as lines of JSON to a script inside another engine. A [Manifest]
// declares such an engine with no Go, and [Start] is for a plugin that has more to prepare.
// docs/bridge.md specifies the messages.
//
// A script only ever answers, so it needs no thread. Whatever it leaves out is done here by more
// messages, or is refused.
package bridge
