package explore

import (
	"context"
	"math"
)

// World is one copy of a game. All of a search's worlds start in the same state. Once a context has
// ended, its world need not do as it is asked.
type World interface {
	// Step plays a step, up to the first frame that does not end as [Going].
	Step(context.Context, Step) (frames int, _ Outcome)
	// Redo plays steps whose frames are all known to end as [Going].
	Redo(context.Context, Steps)
	// Look adds the marks that the game has gained since the last look.
	Look(context.Context, *Sight)
	// Save may use the memory of old, unless that is nil.
	Save(ctx context.Context, old Snapshot) Snapshot
	// Restore takes the snapshot of any of the search's worlds.
	Restore(context.Context, Snapshot)
}

// Snapshot is a world's whole state.
type Snapshot interface{ Size() int }

// Outcome is how a world stands after a frame.
type Outcome uint8

// The outcomes.
const (
	Going   Outcome = iota
	Stopped         // nothing is to be found from here
	Reached         // the goal holds
	Crashed
)

// Sight is what tells a state from others.
type Sight struct {
	// Restless is given to the look: the groups of variables to leave out of a [Whole].
	Restless *Groups
	Marks    []Mark
	// Flags tell apart the states that share a [Cell] or a [Place].
	Flags Flags
	// Score is better the higher it is, and [NoScore] when there is none.
	Score float64
	// IsLost means that none of the cells has a value, as when the player is dead.
	IsLost bool
	// Identity is for a [Chart], which takes states that share one to be the same.
	Identity uint64
}

// NoScore is below every other.
const NoScore = -math.MaxFloat64

// Mark is one fact about a state, such as a variable's value. A state with a new mark is worth keeping.
// Group and Value are hashes.
type Mark struct {
	Kind         Kind
	Group, Value uint32
}

// Kind is a sort of mark. Each sort has its own share of a search's effort, however many groups it has.
type Kind uint8

// The kinds.
const (
	Cell     Kind = iota // what the caller said to tell states apart by
	Line                 // a line of code has run
	Picture              // something is on screen
	Place                // a thing is at a position
	Variable             // a variable has a value
	Whole                // all the variables that are not restless have their values together
	kindCount
)

// Groups is a set of groups. Some share a bit.
type Groups [1024]uint64

// Has reports whether a group is in the set.
func (g *Groups) Has(group uint32) bool { return g[group>>6%uint32(len(g))]&(1<<(group&63)) != 0 }

func (g *Groups) add(group uint32) { g[group>>6%uint32(len(g))] |= 1 << (group & 63) }

// Flags is a set of small facts, such as that a key is held or a jump is left. Some share a bit.
type Flags [32]uint64

// Set adds a fact by its hash.
func (f *Flags) Set(hash uint32) { f[hash>>6%uint32(len(f))] |= 1 << (hash & 63) }

// add takes in other's flags, and reports whether any was new.
func (f *Flags) add(other *Flags) bool {
	var fresh uint64
	for i := range f {
		fresh |= other[i] &^ f[i]
		f[i] |= other[i]
	}
	return fresh != 0
}

// Mix joins two hashes into one.
func Mix(a, b uint32) uint32 {
	h := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	return uint32((h ^ h>>32) * 0xd6e8feb86659fd93 >> 32)
}
