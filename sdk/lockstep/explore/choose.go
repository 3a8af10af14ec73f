package explore

import (
	"math"
	"math/rand/v2"
)

// shares are the parts of the effort that go to each kind of mark, among the kinds that have been seen.
var shares = [kindCount]int{Cell: 1, Line: 2, Picture: 2, Place: 4, Variable: 6}

// choose returns a state to try on from, or false while there is none.
func (a *archive) choose(random *rand.Rand) (state, bool) {
	total := 0
	for kind, groups := range a.varying {
		total += shares[kind] * min(len(groups), 1)
	}
	if total == 0 {
		return state{}, false
	}
	kind := Kind(0)
	for draw := random.IntN(total); ; kind++ {
		if draw -= shares[kind] * min(len(a.varying[kind]), 1); draw < 0 {
			break
		}
	}
	isScored := len(a.records.entries) > 1
	switch groups := a.varying[kind]; {
	case isScored && random.IntN(8) == 0:
		return a.records.rare(random).take(random), true
	case isScored && random.IntN(3) == 0:
		return pick(random, groups...).high(random).take(random), true
	case kind != Cell && random.IntN(6) == 0:
		return pick(random, groups...).early(random).take(random), true
	default:
		return rarestOf(groups, kind, random).take(random), true
	}
}

// rarestOf compares a few groups. Each gets turns in proportion to how fresh its marks are, and fewer
// if it looks like scenery: one of a crowd, or a variable with very many values.
func rarestOf(groups []*group, kind Kind, random *rand.Rand) *entry {
	const compared = 8
	var winner *group
	var chosen *entry
	lowest := math.Inf(1)
	for range min(compared, 2*len(groups)-1) {
		g := groups[nearEnd(random, len(groups))]
		if random.IntN(4) > 0 {
			g = pick(random, groups...)
		}
		e := g.rare(random)
		cost := float64(1+g.tried) * math.Sqrt(float64(e.wear()*g.crowd))
		if kind == Variable {
			cost *= math.Log2(float64(2 + len(g.entries)))
		}
		if cost < lowest {
			winner, chosen, lowest = g, e, cost
		}
	}
	winner.tried++
	return chosen
}

// wear grows with how well the surroundings of a mark are known.
func (e *entry) wear() int { return 1 + e.seen + 2*e.tried }

// rare returns the least worn of a few entries. The newest are the likeliest to be on the frontier.
func (g *group) rare(random *rand.Rand) *entry {
	best := g.entries[nearEnd(random, len(g.entries))]
	for range 1 + random.IntN(8) {
		e := pick(random, g.entries...)
		if random.IntN(3) == 0 {
			e = g.entries[nearEnd(random, len(g.entries))]
		}
		if e.wear() < best.wear() {
			best = e
		}
	}
	return best
}

// high returns the best scored of a few rare entries.
func (g *group) high(random *rand.Rand) *entry {
	best := g.rare(random)
	for range 1 + random.IntN(8) {
		if e := g.rare(random); e.score > best.score {
			best = e
		}
	}
	return best
}

// early favours the oldest entries. A clock has new values for ever, and would draw all effort away
// from the first minutes.
func (g *group) early(random *rand.Rand) *entry {
	return g.entries[len(g.entries)-1-nearEnd(random, len(g.entries))]
}

// nearEnd returns an index below n: the last, one of the two before it, one of the four before those
// and so on, each as likely.
func nearEnd(random *rand.Rand, n int) int {
	return max(n-int(math.Pow(float64(n+1), random.Float64())), 0)
}

// take returns one of an entry's states, and counts the try.
func (e *entry) take(random *rand.Rand) state {
	e.tried++
	if e.variety != nil && len(e.variety.variants) > 0 && random.IntN(2) == 0 {
		v := leastBy(e.variety.variants, func(v *variant) int { return v.tried })
		v.tried++
		return v.state
	}
	return pick(random, e.best, e.best, e.other)
}
