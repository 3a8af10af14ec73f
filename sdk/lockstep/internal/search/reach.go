package search

import (
	"context"
	"image"
	"math"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/explore"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

const (
	// levelView is the view in which an engine draws a whole level, in the game's own pixels.
	levelView = "map"
	// leastLessonTime is what even the shortest survey may take to find the player.
	leastLessonTime = 5 * time.Second
)

// Reached is where a player can get to.
type Reached struct {
	Cells, FramesTried int
	IsGrowing          bool
	// Slowest is the most frames that a cell takes to get to.
	Slowest int
	Players []Player
	// Picture is nil if the cells have no place. Backdrop says what it is laid over.
	Picture  image.Image
	Backdrop string
}

// sighting is where a cell was first seen: by its own first two numbers, and by the player's position.
type sighting struct {
	own, player       point
	hasOwn, hasPlayer bool
}

// startSurvey returns an expedition whose worlds go by the caller's cells, or else by the player's. The caller
// closes it, unless it is nil. end is when the work is to stop.
func startSurvey(ctx context.Context, r *run.Run, a verbs.SurveyArgs, workers int) (x *expedition, end time.Time, err error) {
	present, err := r.Live(ctx)
	if err == nil {
		err = CheckAims(ctx, r, present, a.Aims())
	}
	if err != nil {
		return nil, end, err
	}
	end = endOf(ctx, a.Duration())
	if x, err = newExpedition(ctx, r, present, a.Aims(), workers); err == nil {
		err = x.configure(ctx, a.Seed)
	}
	if err != nil {
		return x, end, err
	}
	x.config.IsSteered, x.config.EasySteps, x.isExact = true, 0, true // no answer is checked on a new runner
	for _, w := range x.worlds {
		w.followPlayer()
	}
	x.setPatience(1)
	w := x.worlds[0]
	if outcome, err := w.judgeStart(ctx); err != nil {
		return x, end, err
	} else if outcome != explore.Going {
		return x, end, tool.BadArguments("goal or avoid holds already at frame %d; go back with TOOL_seek, or change it", r.Now.Frame)
	}
	start := w.Save(ctx, nil)
	// With the caller's cells, the player only places the picture.
	lessonTime := max(time.Until(end), leastLessonTime)
	if x.cells > 0 {
		lessonTime = time.Until(end) / 3
	}
	learning, stop := context.WithTimeout(x.life, lessonTime)
	defer stop()
	switch isFound := w.learn(learning, start); {
	case isFound || x.cells > 0 || x.life.Err() != nil:
	case learning.Err() != nil:
		return x, end, tool.BadArguments("%v seconds were too few to find the player in; give more, or give cells", a.Seconds)
	default:
		return x, end, tool.BadArguments("no button moves a position in the game at frame %d; play on past any title screen, or give cells", r.Now.Frame)
	}
	w.Restore(x.life, start)
	return x, end, context.Cause(x.life)
}

// Reach finds the cells that can be got to from a run's present.
func Reach(ctx context.Context, r *run.Run, a verbs.SurveyArgs, workers int, progress inquiry.Progress) (*Reached, error) {
	// It is over once the last new cell came this early in the work, of which there was at least leastFrames.
	const settled, leastFrames = 8, 300_000
	x, end, err := startSurvey(ctx, r, a, workers)
	if x != nil {
		defer x.close()
	}
	if err != nil {
		return nil, err
	}
	for _, w := range x.worlds {
		w.sightings = map[uint32]sighting{}
	}
	x.goesPastGoal = true
	x.config.OnProgress = x.reporter(ctx, a.Duration(), progress)
	x.search = explore.New(x.life, worldsOf(x.worlds), x.config)
	searching, stop := context.WithDeadline(x.life, end)
	defer stop()
	var p explore.Progress
	for ; err == nil && searching.Err() == nil && p.Frames < max(leastFrames, settled*p.LastNew); p = x.search.Progress() {
		_, err = x.search.RunFor(searching, turnFrames)
	}
	if err = x.failure(err); err != nil {
		return nil, err
	}
	reached := &Reached{Cells: p.Cells, FramesTried: p.Frames, IsGrowing: p.IsGrowing(), Players: x.chosen()}
	return reached, x.draw(ctx, reached, a.Scale)
}

// note keeps where the cell of a look is.
func (w *world) note(cell uint32) {
	if _, isKnown := w.sightings[cell]; isKnown {
		return
	}
	at, player := w.whereabouts()
	s := sighting{player: at, hasPlayer: player != nil}
	if len(w.numbers) > 0 {
		s.own, s.hasOwn = point{w.numbers[0], append(w.numbers, 0)[1]}, true
	} else if player != nil && w.cells == 0 {
		s.own, s.hasOwn = point{at.x / player.Size, at.y / player.Size}, true
	}
	w.sightings[cell] = s
}

// draw lays the cells over the level if the player's position seems to be in pixels, and else on a grid.
func (x *expedition) draw(ctx context.Context, reached *Reached, scale int) error {
	var own, placed []picture.Heat
	var ownSpan, placedSpan image.Rectangle
	add := func(to *[]picture.Heat, span *image.Rectangle, at point, frames int) {
		corner := image.Pt(int(math.Floor(at.x)), int(math.Floor(at.y)))
		*to, *span = append(*to, picture.Heat{At: corner, Frames: frames}), span.Union(image.Rectangle{corner, corner.Add(image.Pt(1, 1))})
	}
	for cell, frames := range x.search.Cells() {
		reached.Slowest = max(reached.Slowest, frames)
		for _, w := range x.worlds {
			if s, ok := w.sightings[cell]; ok && s.hasOwn {
				if add(&own, &ownSpan, s.own, frames); s.hasPlayer {
					add(&placed, &placedSpan, s.player, frames)
				}
				break
			}
		}
	}
	if len(own) == 0 {
		return nil
	}
	if len(placed) > 0 && x.players[0].Size > 1 {
		side := max(int(math.Exp2(math.Round(math.Log2(float64(placedSpan.Dx())/float64(ownSpan.Dx()))))), 1)
		if x.cells == 0 {
			side = int(x.players[0].Size)
		}
		backdrop, name, err := x.backdrop(ctx, placedSpan.Inset(side))
		if backdrop != nil || err != nil {
			if err == nil {
				reached.Picture, reached.Backdrop = picture.HeatOver(backdrop, placed, side, scale), name
			}
			return err
		}
	}
	reached.Picture, reached.Backdrop = picture.HeatGrid(own), "grid"
	return nil
}

// backdrop returns the screen, or else the level, if it holds an area. It may be nil.
func (x *expedition) backdrop(ctx context.Context, area image.Rectangle) (_ image.Image, name string, _ error) {
	c := x.present
	screen, err := c.Picture(ctx)
	// A jump may well leave by the top.
	holds := func(shown image.Image) bool {
		return area.Max.X <= shown.Bounds().Dx() && area.Max.Y <= shown.Bounds().Dy() && area.Min.X >= 0
	}
	if err != nil || holds(screen) {
		return screen, "screen", err
	}
	if !c.Can.Has(game.Views) {
		return nil, "", nil
	}
	for _, view := range c.Can.Views {
		if view == levelView {
			level, err := run.Ask(ctx, c, func(ctx context.Context) (image.Image, error) { return c.Can.View(ctx, view) })
			if err != nil || !holds(level) {
				return nil, "", err
			}
			size := screen.Bounds().Size()
			screens := image.Rect(area.Min.X/size.X*size.X, max(area.Min.Y, 0)/size.Y*size.Y, (area.Max.X/size.X+1)*size.X, (area.Max.Y/size.Y+1)*size.Y)
			return picture.Copy(level).SubImage(screens), view, nil
		}
	}
	return nil, "", nil
}
