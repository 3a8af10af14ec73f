// Package store keeps sessions on disk, for their owner alone, so that they outlast the host.
//
// Each has a folder, which one process at a time holds by a lock. Its log only grows, a record at a time,
// so however that process dies, all but the last record are whole. docs/sessions.md gives the format.
// Every later version must open it: testdata keeps a sample of each.
package store
