// Package pluginpb is the protocol between the host and a plugin: plugin.proto,
// the code generated from it, and the constants of the handshake. A plugin
// written with package sdk never needs it.
package pluginpb

//go:generate go run ../../internal/protogen plugin.proto
