package explore

import (
	"math"
	"math/rand/v2"
)

// What the archive counts against its budget, in bytes, with the trips that they hold on to.
const (
	groupSize    = 400
	entrySize    = 250
	varietySize  = 1000
	mostVariants = 24
	// mostEntries keeps one restless variable from filling the archive.
	mostEntries = 50_000
)

// archive holds a state or a few for each mark that has been seen.
type archive struct {
	// room is the bytes that are left.
	room   int
	groups map[uint32]*group
	// varying has, by kind, the groups that there is something to choose from.
	varying [kindCount][]*group
	// records are the states that each had the best score so far, in order.
	records group
	entries int
}

// group is the marks that are values of one thing.
type group struct {
	byValue map[uint32]*entry
	// entries are in the order in which they were first seen.
	entries []*entry
	tried   int
	// crowd is the most of its marks that were in one sight, as for the places of a swarm of sparks.
	// inSight counts them for the look with the number lastLook.
	crowd, inSight, lastLook int
}

type entry struct {
	// best has the highest score, and then the fewest frames. other is any that has the mark, since
	// the best may be one with no way on.
	best, other state
	score       float64
	// seen counts the arrivals at the mark, and tried the returns to it.
	seen, tried int
	variety     *variety
}

// variety is the states that each brought a new flag to a mark.
type variety struct {
	flags    Flags
	variants []variant
}

type variant struct {
	state
	tried int
}

// visit is a state as it was seen.
type visit struct {
	state
	*Sight
	// number is different for each.
	number int
	// isDoomed means that its trip stopped soon after it, and isOver that it stopped right there.
	isDoomed, isOver bool
}

func (a *archive) record(v visit, random *rand.Rand) {
	if last := len(a.records.entries) - 1; !v.isOver && v.Score > NoScore {
		if last < 0 || v.Score > a.records.entries[last].score {
			if last == mostEntries {
				a.records.entries = a.records.entries[last/2:]
			}
			a.records.entries = append(a.records.entries, &entry{best: v.state, other: v.state, score: v.Score})
		} else if top := a.records.entries[last]; v.Score == top.score {
			top.arrive(v, random)
		}
	}
	for _, mark := range v.Marks {
		if v.isOver && mark.Kind != Line { // a line is reported only once
			continue
		}
		g := a.groupOf(mark)
		if g == nil {
			continue
		}
		if g.lastLook != v.number {
			g.lastLook, g.inSight = v.number, 0
		}
		g.inSight++
		g.crowd = max(g.crowd, g.inSight)
		if e := a.entryOf(g, mark, v); e != nil && !v.isOver {
			if e.arrive(v, random); mark.Kind == Cell || mark.Kind == Place && g.crowd == 1 {
				a.vary(e, v)
			}
		}
	}
}

// groupOf returns nil when there is no room for a new one.
func (a *archive) groupOf(mark Mark) *group {
	key := Mix(uint32(mark.Kind), mark.Group)
	g := a.groups[key]
	if g == nil && a.room > 0 {
		g = &group{byValue: map[uint32]*entry{}}
		a.groups[key], a.room = g, a.room-groupSize
	}
	return g
}

// entryOf returns nil when there is no room for a new one. There is always room for a line.
func (a *archive) entryOf(g *group, mark Mark, v visit) *entry {
	e, isKnown := g.byValue[mark.Value]
	switch {
	case isKnown || mark.Kind != Line && (a.room <= 0 || len(g.entries) == mostEntries && mark.Kind != Cell):
		return e
	case !v.isOver:
		e = &entry{best: v.state, other: v.state, score: v.Score}
		if g.entries = append(g.entries, e); len(g.entries) == 1 {
			a.varying[mark.Kind] = append(a.varying[mark.Kind], g)
		}
		a.entries++
	}
	g.byValue[mark.Value], a.room = e, a.room-entrySize
	return e
}

func (e *entry) arrive(v visit, random *rand.Rand) {
	switch e.seen++; {
	case v.isDoomed:
	case v.Score > e.score || v.Score == e.score && v.frame < e.best.frame:
		e.best, e.score = v.state, v.Score
	case random.IntN(min(e.seen, 16)) == 0:
		e.other = v.state
	}
}

func (a *archive) vary(e *entry, v visit) {
	if e.variety == nil && a.room > 0 {
		e.variety, a.room = &variety{}, a.room-varietySize
	}
	if e.variety == nil || v.isDoomed || !e.variety.flags.add(&v.Flags) {
		return
	}
	if variants := e.variety.variants; len(variants) < mostVariants {
		e.variety.variants = append(variants, variant{state: v.state})
	} else {
		*leastBy(variants, func(v *variant) int { return -v.tried }) = variant{state: v.state}
	}
	// There is something new to try here, so it is no longer as worn.
	e.seen, e.tried = e.seen*3/4, e.tried*3/4
}

func leastBy[T any](items []T, cost func(*T) int) (least *T) {
	lowest := math.MaxInt
	for i := range items {
		if c := cost(&items[i]); c <= lowest {
			least, lowest = &items[i], c
		}
	}
	return least
}
