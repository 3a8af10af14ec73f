// Package session is a run as clients, the host and the viewer see it: it plays steps, lets a person
// take over, and makes results. Every change is published before the call that made it answers.
package session
