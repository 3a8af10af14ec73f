package session

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// Reply is what a tool adds to the status.
type Reply struct {
	verbs.PictureArgs
	Extra tool.Object
	// View, unless it is empty, is the game's view that takes the screenshot's place.
	View string
	// Crop, unless it is empty, is the part of the screenshot that is wanted.
	Crop image.Rectangle
	// Picture stands in for the screenshot, and More follow it.
	Picture image.Image
	More    []image.Image
	// ShowsPosition adds where the game failed. Where it is paused is always there.
	ShowsPosition bool
}

// Note marks a result as incomplete when work ran out of time or was cancelled, and returns any other error.
func Note(result *tool.Object, err error) error {
	if run.IsCutShort(err) {
		result.Put("incomplete", true)
		return nil
	}
	return err
}

// IsBroken reports whether an error is that of an engine that broke.
func IsBroken(err error) bool {
	_, ok := errors.AsType[*run.BrokenError](err)
	return ok
}

// Answer publishes the session, and makes the result of a call that has done its work. Whatever then
// becomes of the engine, that work is reported.
func (s *Session) Answer(ctx context.Context, r Reply) (result *tool.Result, err error) {
	for range 2 {
		var c *run.Cursor
		c, err = s.CatchUp(ctx)
		if s.Publish(ctx); err == nil {
			result, err = s.AnswerFrom(ctx, c, r)
		}
		if !IsBroken(err) {
			break
		}
	}
	if IsBroken(err) {
		s.Transcript.Add("warnings", err.Error(), false)
	} else if !run.IsCutShort(err) {
		return result, err
	}
	return s.Loading(r.Extra)
}

// Loading is the result for a session that has no runner at its frame yet.
func (s *Session) Loading(extra tool.Object) (*tool.Result, error) {
	result := tool.Obj("session_id", s.ID, "frame", s.Now.Frame, "state", game.Loading)
	result.Merge(s.whereabouts())
	result.Merge(extra)
	s.Transcript.Take(&result)
	return tool.JSON(result)
}

func (s *Session) whereabouts() (where tool.Object) {
	if len(s.Branches) > 1 {
		where.Put("branch", s.Branch.ID)
	}
	if s.IsInThePast() {
		where.Put("last_frame", s.Branch.End.Frame)
	}
	return where
}

// AnswerFrom makes a result that shows a cursor's game.
func (s *Session) AnswerFrom(ctx context.Context, c *run.Cursor, r Reply) (*tool.Result, error) {
	status := c.Status
	result := tool.Obj("session_id", s.ID, "frame", s.Now.Frame, "fps", status.Rate(), "state", status.State)
	var position *game.Position
	var err error
	if c.Can.Position != nil && (r.ShowsPosition || status.State == game.Break) {
		if position, err = run.Ask(ctx, c, c.Can.Position); err != nil {
			return nil, err
		}
	}
	pictures, err := look(ctx, c, r, &result)
	if err != nil {
		return nil, err
	}
	result.Merge(s.whereabouts())
	if result.Merge(r.Extra); position != nil {
		result.Put("at", position)
	}
	if status.Error != nil {
		result.Put("error", status.Error)
	}
	if s.Transcript.Take(&result); status.State == game.Failed {
		return tool.Failure(result, pictures...)
	}
	return tool.JSON(result, pictures...)
}

// look adds the checksum of the screen to a result, and returns the pictures that go with it.
func look(ctx context.Context, c *run.Cursor, r Reply, result *tool.Object) (pictures []image.Image, err error) {
	if !r.Screenshot && r.Picture == nil {
		if c.Can.HasCostlyPictures {
			return nil, nil
		}
		sum, err := c.Screen(ctx)
		result.Put("screen", picture.Hex(sum))
		return nil, err
	}
	screen, err := c.Picture(ctx)
	if err != nil {
		return nil, err
	}
	if result.Put("screen", picture.Screen(screen)); r.Picture != nil {
		return []image.Image{r.Picture}, nil
	}
	if r.View != "" {
		if screen, err = view(ctx, c, r.View); err != nil {
			return nil, err
		}
	}
	if !r.Crop.Empty() {
		size := screen.Bounds().Size()
		area := r.Crop.Intersect(image.Rectangle{Max: size})
		if area.Empty() {
			return nil, tool.BadArguments("crop starts at %d, %d, which is outside the picture of %d by %d", r.Crop.Min.X, r.Crop.Min.Y, size.X, size.Y)
		}
		result.Put("crop", []int{area.Min.X, area.Min.Y, area.Dx(), area.Dy()})
		screen = picture.Crop(screen, area.Add(screen.Bounds().Min))
	}
	for _, shown := range append([]image.Image{screen}, r.More...) {
		pictures = append(pictures, picture.Enlarged(shown, r.Scale))
	}
	return pictures, nil
}

func view(ctx context.Context, c *run.Cursor, name string) (image.Image, error) {
	switch {
	case len(c.Can.Views) == 0:
		return nil, tool.BadArguments("show is %.40q, and this game has no other view; leave it out", name)
	case !slices.Contains(c.Can.Views, name):
		return nil, tool.BadArguments("show is %.40q; this game's views are %s", name, strings.Join(c.Can.Views, ", "))
	}
	return run.Ask(ctx, c, func(ctx context.Context) (image.Image, error) { return c.Can.View(ctx, name) })
}
