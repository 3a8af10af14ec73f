package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// A lesson holds each of at most lessonButtons for lessonLooks stretches of lessonStretch frames.
	lessonButtons, lessonLooks, lessonStretch = 8, 3, 8
	// entrance is how long a player may take to appear.
	entrance = 60
	// cellsPerLesson is about how many cells a player crosses in a lesson.
	cellsPerLesson = 3.5
)

// Player is the position that the input moves.
type Player struct {
	// X and Y are where the game kept it when it was found.
	X string `json:"x"`
	Y string `json:"y"`
	// Size is the side of a cell.
	Size  float64 `json:"size"`
	thing uint32
	// reach is how far a button took it.
	reach float64
}

type point struct{ x, y float64 }

// loners returns the positions of which there is only one of their sort, in the game's order.
func loners(variables []game.Variable) (things []uint32, at map[uint32]point) {
	at, counts := map[uint32]point{}, map[uint32]int{}
	for _, v := range variables {
		if v.Thing != 0 {
			at[v.Thing], things = point{float64(v.X), float64(v.Y)}, append(things, v.Thing)
			counts[v.Thing]++
		}
	}
	return slices.DeleteFunc(things, func(thing uint32) bool {
		if counts[thing] > 1 {
			delete(at, thing)
		}
		return counts[thing] > 1
	}), at
}

// learn finds the player of a state, and adds it to those that are known. It reports whether there is one.
func (w *world) learn(ctx context.Context, from explore.Snapshot) bool {
	if w.present.Can.Survey == nil && w.present.Can.Variables == nil {
		return false
	}
	var best Player
	for _, wait := range [...]int{0, entrance} {
		if found := w.lesson(ctx, from, wait); w.knows(found.thing) {
			return true
		} else if ctx.Err() != nil { // the buttons that were not tried might have told otherwise
			return false
		} else if found.reach > best.reach {
			best = found
		}
	}
	if best.reach > 0 {
		w.players = append(w.players, best)
	}
	return best.reach > 0
}

func (x *expedition) knows(thing uint32) bool {
	return slices.ContainsFunc(x.players, func(p Player) bool { return p.thing == thing })
}

// lesson holds each button in turn, and returns what that takes furthest from where it would have been.
// Speeds and aims answer to the input too, but go less far. A known player ends it.
func (w *world) lesson(ctx context.Context, from explore.Snapshot, wait int) (found Player) {
	var idle [lessonLooks]map[uint32]point
	var things []uint32
	reach, names, isWhole := map[uint32]float64{}, map[uint32]Player{}, true
	for button := -1; button < min(len(w.buttons), lessonButtons) && ctx.Err() == nil; button++ {
		var held explore.Move
		if button >= 0 {
			held.Buttons[0] = 1 << button
		}
		w.Restore(ctx, from)
		if _, outcome := w.Step(ctx, explore.Step{Frames: wait}); outcome != explore.Going {
			return found
		}
		for look := range lessonLooks {
			_, outcome := w.Step(ctx, explore.Step{Move: held, Frames: lessonStretch})
			if outcome != explore.Going || ctx.Err() != nil || !w.isSound(w.survey(ctx, w.cursor)) {
				break
			}
			seen, at := loners(w.variables)
			if i := slices.IndexFunc(seen, w.knows); i >= 0 {
				return Player{thing: seen[i]}
			} else if button < 0 {
				idle[look] = at
			}
			for _, thing := range seen {
				was, isThere := idle[look][thing]
				if far := max(math.Abs(at[thing].x-was.x), math.Abs(at[thing].y-was.y)); isThere && far > reach[thing] {
					if reach[thing] == 0 {
						things, names[thing] = append(things, thing), w.playerOf(thing)
					}
					reach[thing], isWhole = far, isWhole && far == math.Trunc(far)
				}
			}
		}
	}
	if len(things) == 0 {
		return found
	}
	found = names[slices.MaxFunc(things, func(a, b uint32) int { return cmp.Compare(reach[a], reach[b]) })]
	found.reach = reach[found.thing]
	if found.Size = math.Exp2(math.Round(math.Log2(found.reach / cellsPerLesson))); isWhole {
		found.Size = max(found.Size, 1)
	}
	return found
}

// playerOf names a thing of the last survey.
func (w *world) playerOf(thing uint32) Player {
	p := Player{thing: thing}
	if paths := w.cursor.Can.PathsOf; paths != nil {
		p.X, p.Y = paths(thing)
	} else if w.listed != nil {
		path := pathTo(w.listed, thing)
		p.X, p.Y = path+"x", path+"y"
	}
	return p
}

// whereabouts returns the place of the first known player in the last survey.
func (w *world) whereabouts() (_ point, _ *Player) {
	for i := range w.players {
		for j := range w.variables {
			if v := &w.variables[j]; v.Thing == w.players[i].thing {
				return point{float64(v.X), float64(v.Y)}, &w.players[i]
			}
		}
	}
	return point{}, nil
}

// seePlayer adds the cells of the last survey's player.
func (w *world) seePlayer(sight *explore.Sight) {
	at, player := w.whereabouts()
	sight.IsLost = player == nil
	for i, grain := range append([]float64{1}, cellGrains[:]...) {
		var hash uint32
		if player != nil {
			tile := func(n float64) uint32 { return uint32(int64(math.Floor(n / (grain * player.Size)))) }
			hash = explore.Mix(explore.Mix(1, tile(at.x)), tile(at.y))
		}
		sight.Marks = append(sight.Marks, explore.Mark{Kind: explore.Cell, Group: uint32(i), Value: hash})
	}
}

// notePlayer adds where the player is to some values, if it stands in for the cells.
func (w *world) notePlayer(ctx context.Context, values *tool.Object) error {
	if len(w.chosen()) == 0 {
		return nil
	}
	err := w.survey(ctx, w.cursor)
	if at, player := w.whereabouts(); player != nil && err == nil {
		now := w.playerOf(player.thing)
		values.Put(now.X, float32(at.x))
		values.Put(now.Y, float32(at.y))
	}
	return err
}

// followPlayer has a world tell states apart by cells alone: the caller's, or else the player's.
func (w *world) followPlayer() { w.followsPlayer, w.needsThings, w.probe = true, true, game.Probe{} }
