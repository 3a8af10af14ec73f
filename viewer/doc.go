// Package viewer is the page where a person watches every session, takes over
// and debugs. It knows sessions, pictures, inputs and figures, never an engine.
//
// Nothing queues for a tab. A board holds the latest of everything and a short
// history, and each tab is sent what it lacks whenever it can take more. So a
// slow tab skips pictures, and holds up neither the host nor another tab.
package viewer
