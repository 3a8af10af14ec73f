package session

import (
	"context"
	"errors"
	"image"
	"iter"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/timeline"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Findings are the last search and the last survey of a run, kept for the viewer. Either may be nil.
type Findings struct {
	// Count is how many there have been of both.
	Count  int
	Search *Search
	Survey *Survey
}

// Search is a way from a moment to a goal, a crash or the best state.
type Search struct {
	Goal    string
	IsFound bool
	Branch  *timeline.Branch
	From    timeline.Moment
	Way     []timeline.Span
	// Picture is of the way's end. It may be nil.
	Picture image.Image
}

// Frames returns the length of the way.
func (s *Search) Frames() (total int) {
	for _, span := range s.Way {
		total += span.Frames
	}
	return total
}

// Survey is that tool's answer.
type Survey struct {
	Frame    int
	Answer   tool.Object
	Pictures []image.Image
}

// NoteSearch keeps a way from the present.
func (s *Session) NoteSearch(ctx context.Context, goal string, isFound bool, way []timeline.Span, end image.Image) {
	if end != nil {
		end = picture.Copy(end)
	}
	s.Findings.Search = &Search{goal, isFound, s.Branch, s.Now, way, end}
	s.Findings.Count++
	s.Publish(ctx)
}

// NoteSurvey keeps an answer about the present.
func (s *Session) NoteSurvey(ctx context.Context, answer tool.Object, pictures []image.Image) {
	s.Findings.Survey = &Survey{s.Now.Frame, slices.Clone(answer), pictures}
	s.Findings.Count++
	s.Publish(ctx)
}

// FollowSearch goes to the start of the last search's way, on a branch that has it. If none has, it is played first.
func (s *Session) FollowSearch(ctx context.Context) error {
	found := s.Findings.Search
	if found == nil || found.Frames() == 0 {
		return errors.New("no search has found a way in this run")
	}
	start, end := found.From.At, found.From.At+found.Frames()
	for _, b := range s.Branches {
		if b.End.At >= end && b.Shares(start, found.Branch) && slices.EqualFunc(eachFrame(b.Between(start, end)), eachFrame(slices.Values(found.Way)), sameInput) {
			return s.Seek(ctx, b, start)
		}
	}
	if err := s.Seek(ctx, found.Branch, start); err != nil {
		return err
	}
	var batch game.Batch
	for _, span := range found.Way {
		batch.Spans = append(batch.Spans, game.Span{Input: span.Held(), Frames: span.Frames})
	}
	if _, err := s.playForPerson(ctx, batch); err != nil {
		return err
	}
	return s.Seek(ctx, s.Branch, start)
}

func eachFrame(spans iter.Seq[timeline.Span]) (frames []*timeline.Span) {
	for span := range spans {
		frames = append(frames, slices.Repeat([]*timeline.Span{&span}, span.Frames)...)
	}
	return frames
}

func sameInput(a, b *timeline.Span) bool { return new(a.Held()).Equal(new(b.Held())) }
