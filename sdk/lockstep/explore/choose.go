package explore

import (
	"math"
	"math/rand/v2"
)

// shares are the parts of the effort that go to each kind of mark, among the kinds that have been seen.
var shares = [kindCount]int{Cell: 1, Line: 1, Picture: 1, Place: 4, Variable: 6, Whole: 4}

// choose returns an entry to try on from, and the kind of its mark. It is nil while there is none.
func (a *archive) choose(random *rand.Rand) (*entry, Kind) {
	groups := a.groupsOfAKind(random)
	if groups == nil {
		return nil, 0
	}
	kind, isScored := groups[0].kind, len(a.records.entries) > 1
	switch {
	case isScored && random.IntN(8) == 0:
		return rare(a.records.entries, random), kind
	case isScored && random.IntN(3) == 0:
		return pick(random, groups...).high(random), kind
	case kind == Cell && random.IntN(2) == 0:
		return groups[0].far(random), kind
	case kind != Cell && len(a.news) > 0 && random.IntN(4) == 0:
		return rare(a.news, random), Variable
	default:
		return rarestOf(groups, random), kind
	}
}

// groupsOfAKind draws a kind by its share.
func (a *archive) groupsOfAKind(random *rand.Rand) (chosen []*group) {
	total := 0
	for kind, groups := range a.varying {
		if len(groups) == 0 {
			continue
		}
		if total += shares[kind]; random.IntN(total) < shares[kind] {
			chosen = groups
		}
	}
	return chosen
}

// rarestOf compares a few groups. Each gets turns in proportion to how fresh its marks are, and fewer
// if it looks like scenery: one of a crowd, or a variable with very many values.
func rarestOf(groups []*group, random *rand.Rand) *entry {
	const compared = 8
	var winner *group
	var chosen *entry
	lowest := math.Inf(1)
	for range min(compared, 2*len(groups)-1) {
		g := groups[nearEnd(random, len(groups))]
		if random.IntN(4) > 0 {
			g = pick(random, groups...)
		}
		e := rare(g.entries, random)
		cost := float64(1+g.tried) * math.Sqrt(float64(e.wear()*g.crowd))
		if g.kind == Variable {
			cost *= math.Log2(float64(2 + len(g.entries)))
		}
		if cost < lowest {
			winner, chosen, lowest = g, e, cost
		}
	}
	if winner.tried++; winner.kind != Cell && len(winner.entries) > smallGroup && random.IntN(3) == 0 {
		return winner.early(random)
	}
	return chosen
}

// wear grows with how well the surroundings of a mark are known.
func (e *entry) wear() int { return 1 + e.seen + 2*e.tried }

// rare returns the least worn of a few entries. The newest are the likeliest to be on the frontier.
func rare(entries []*entry, random *rand.Rand) *entry {
	best := entries[nearEnd(random, len(entries))]
	for range 1 + random.IntN(12) {
		e := pick(random, entries...)
		if random.IntN(3) == 0 {
			e = entries[nearEnd(random, len(entries))]
		}
		if e.wear() < best.wear() {
			best = e
		}
	}
	return best
}

// high returns the best scored of a few rare entries.
func (g *group) high(random *rand.Rand) *entry {
	best := rare(g.entries, random)
	for range 1 + random.IntN(8) {
		if e := rare(g.entries, random); e.score > best.score {
			best = e
		}
	}
	return best
}

// far returns the one of a few entries that takes longest to get to, for its wear.
func (g *group) far(random *rand.Rand) *entry {
	promise := func(e *entry) float64 { return float64(e.best.frame) / math.Log(float64(8+e.tried)) }
	best := pick(random, g.entries...)
	for range 1 + random.IntN(16) {
		if e := pick(random, g.entries...); promise(e) > promise(best) {
			best = e
		}
	}
	return best
}

// early returns the least worn of a few entries, where a late one counts as more worn. A clock has new
// values for ever, and would draw all effort away from the first minutes.
func (g *group) early(random *rand.Rand) *entry {
	const grace = 600
	cost := func(e *entry) int { return e.wear() * (grace + e.best.frame) }
	best := pick(random, g.entries...)
	for range 1 + random.IntN(4) {
		if e := g.entries[random.IntN(1+random.IntN(1+random.IntN(len(g.entries))))]; cost(e) < cost(best) {
			best = e
		}
	}
	return best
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
