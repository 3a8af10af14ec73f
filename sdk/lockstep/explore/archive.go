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
	// largeGroup is the values from which a group has to be frugal.
	largeGroup = 2000
	// mostRecords is how many of the best scores are kept.
	mostRecords = 10_000
	// smallGroup is the most values of something that is taken for a mode or a stage, not a measure.
	smallGroup = 32
	// mostIdleChanges is how often a variable changes by itself before it counts as restless.
	mostIdleChanges = 12
)

// archive holds a state or a few for each mark that has been seen.
type archive struct {
	// room is the bytes that are left. The last of them, the reserve, are not for large groups, which
	// would leave none for what is still to be found.
	room, reserve int
	groups        map[uint32]*group
	// varying has, by kind, the groups that there is something to choose from.
	varying [kindCount][]*group
	// news are the new lines and the new values of small groups, and lastNews the visit that brought the last.
	news     []*entry
	lastNews int
	// records are the states that each had the best score so far, in order.
	records group
	// entries counts the marks, and cells and lines those of [Progress].
	entries, cells, lines int
	// restless are the variables that have many values, or change when nothing is pressed. Tasks share
	// it once isLent, so it is then copied before a change.
	restless *Groups
	isLent   bool
}

// group is the marks that are values of one thing.
type group struct {
	kind    Kind
	byValue map[uint32]*entry
	// entries are in the order in which they were first seen.
	entries     []*entry
	tried       int
	idleChanges int
	// isListed means that it is among the archive's varying groups.
	isListed bool
	// crowd is the most of its marks that were in one sight, as for the places of a swarm of sparks.
	// inSight counts them for the look with the number lastLook.
	crowd, inSight, lastLook int
}

type entry struct {
	// best has the highest score, and then the least cost. other is any that has the mark, since
	// the best may be one with no way on.
	best, other state
	score       float64
	cost        int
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
	cost   int
	// isDoomed means that its trip stopped soon after it, and isOver that it stopped right there.
	isDoomed, isOver bool
	// isIdle means that nothing has been pressed since the look before the last.
	isIdle bool
}

func (a *archive) record(v visit, random *rand.Rand) {
	if last := len(a.records.entries) - 1; !v.isOver && v.Score > NoScore {
		if last < 0 || v.Score > a.records.entries[last].score {
			if last == mostRecords {
				a.records.entries = a.records.entries[last/2:]
			}
			a.records.entries = append(a.records.entries, &entry{best: v.state, other: v.state, score: v.Score, cost: v.cost})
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
		if mark.Kind == Line { // each world reports it, so only the first time is the same for any number of them
			if _, isKnown := g.byValue[mark.Value]; isKnown {
				continue
			}
			a.lines++
		}
		if g.lastLook != v.number {
			g.lastLook, g.inSight = v.number, 0
		}
		g.inSight++
		g.crowd = max(g.crowd, g.inSight)
		if mark.Kind == Variable {
			a.noteChange(g, mark, v)
		}
		if e := a.entryOf(g, mark, v); e != nil && !v.isOver {
			if e.arrive(v, random); g.isVaried() {
				a.vary(e, v)
			}
		}
	}
}

func (a *archive) noteChange(g *group, mark Mark, v visit) {
	if v.isIdle {
		g.idleChanges++
	}
	if (g.idleChanges > mostIdleChanges || len(g.entries) > smallGroup) && !a.restless.Has(mark.Group) {
		if a.isLent {
			a.restless, a.isLent = new(*a.restless), false
		}
		a.restless.add(mark.Group)
	}
}

// isVaried reports whether the group's marks are few or telling enough to keep a variety for.
func (g *group) isVaried() bool {
	if g.kind == Variable {
		return g.crowd == 1 && len(g.entries) <= smallGroup
	}
	return g.crowd == 1 && len(g.entries) <= largeGroup && (g.kind == Cell || g.kind == Place)
}

// groupOf returns nil when there is no room for a new one.
func (a *archive) groupOf(mark Mark) *group {
	key := Mix(uint32(mark.Kind), mark.Group)
	g := a.groups[key]
	if g == nil && a.room > 0 {
		g = &group{kind: mark.Kind, byValue: map[uint32]*entry{}}
		a.groups[key], a.room = g, a.room-groupSize
	}
	return g
}

// entryOf returns nil when there is no room for a new one. There is always room for a line.
func (a *archive) entryOf(g *group, mark Mark, v visit) *entry {
	e, isKnown := g.byValue[mark.Value]
	switch {
	case isKnown || mark.Kind != Line && !a.hasRoomIn(g):
		return e
	case !v.isOver:
		e = &entry{best: v.state, other: v.state, score: v.Score, cost: v.cost}
		g.entries, a.entries = append(g.entries, e), a.entries+1
		if g.kind == Cell && mark.Group == 0 {
			a.cells++
		}
		if v.frame > 0 || g.kind == Cell { // most of what is there at the start never changes
			a.list(g, v)
		}
	}
	g.byValue[mark.Value], a.room = e, a.room-entrySize
	return e
}

func (a *archive) hasRoomIn(g *group) bool {
	return a.room > a.reserve || a.room > 0 && len(g.entries) < largeGroup
}

// list makes a group that has gained a value one to choose from.
func (a *archive) list(g *group, v visit) {
	if !g.isListed {
		g.isListed, a.varying[g.kind] = true, append(a.varying[g.kind], g)
	}
	// One event often changes many things, and is news only once.
	if g.kind != Cell && g.kind != Whole && (g.kind == Line || len(g.entries) <= smallGroup && g.crowd == 1) && a.lastNews != v.number {
		a.news, a.lastNews = append(a.news, g.entries[len(g.entries)-1]), v.number
	}
}

func (e *entry) arrive(v visit, random *rand.Rand) {
	switch e.seen++; {
	case v.isDoomed:
	case v.Score > e.score || v.Score == e.score && v.cost < e.cost:
		e.best, e.score, e.cost = v.state, v.Score, v.cost
	case random.IntN(min(e.seen, 16)) == 0 && v.cost < e.cost*3/2+taskFrames:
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
