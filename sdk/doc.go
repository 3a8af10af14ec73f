// Package sdk is what a plugin imports: it describes a [Backend], keeps its
// [Sessions], and hands it to [Serve].
//
// Each session has one owner goroutine, so its state needs no lock. A backend
// also works without a host: run its tools directly, and its events go nowhere.
package sdk
