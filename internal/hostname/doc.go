// Package hostname tells whether an HTTP request was meant for this machine.
// Any web page can point a name of its own at 127.0.0.1, and so pass for the
// same origin; only the Host header gives that away.
package hostname
