// Package okinawa is the backend for apps that run in real time and carry an
// Okinawa MCP server: the engine's own, or that of package inapp.
//
// A session is an address, not a connection. Every call learns afresh what the
// app there offers, so an app may quit, and come back as another build.
package okinawa
