// Package explore searches a deterministic game for a goal or a crash, by the Go-Explore method: keep
// an archive of distinct states, return to a promising one, and try on from there.
//
// It knows no engine, only a [World]. A search depends on its seed alone: its tasks are planned and
// taken in in one order, however many workers run them, and however fast.
package explore
