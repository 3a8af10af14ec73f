package sdktest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func isFrame(event *pluginpb.Event) bool { return event.GetFrame() != nil }

// look begins to watch, and returns the first picture.
func (s *session) look() (*pluginpb.Frame, error) {
	s.events.watch(s.id)
	frame := s.events.find(s.Patience, s.id, isFrame).GetFrame()
	if frame == nil {
		return nil, fmt.Errorf("no Frame came within %v of a Watch; send one when watching begins", s.Patience)
	}
	if _, err := png.Decode(bytes.NewReader(frame.Png)); err != nil {
		return nil, fmt.Errorf("a Frame's picture is not a PNG file: %w", err)
	}
	return frame, nil
}

// stir moves a session on from how it opened, if the check knows how to.
func (s *session) stir() (err error) {
	if s.isLockstep() {
		_, err = s.play(s.route(1)[:4], nil)
	} else if s.Slow.Tool != "" {
		r := s.Slow.on(s.id)
		r.cancelAfter = shortTime
		var result *pluginpb.Result
		result, err = s.exchange(r)
		s.answered = result.GetEventsSent()
	}
	return err
}

func checkFrames(p *process) error {
	s, err := p.openSession()
	if err == nil {
		err = s.stir()
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(p.events.all(), isFrame) {
		return errors.New("it sent a Frame while no one was watching; wait for a Watch")
	}
	if _, err = s.look(); err != nil || !p.isLockstep() {
		return err
	}
	after, err := s.observe(Call{"step", map[string]any{"frames": 40}})
	if err == nil && p.events.find(p.Patience, s.id, func(e *pluginpb.Event) bool { return isFrame(e) && e.GetFrame().Frame == after.Frame }) == nil {
		err = fmt.Errorf("a watched step ended at frame %d, and no picture of that frame came", after.Frame)
	}
	return err
}

func checkRestore(p *process) error {
	if !p.description.Restores {
		return skip("it does not offer to restore sessions")
	}
	before, err := p.openSession()
	if err == nil {
		err = before.stir()
	}
	if err != nil {
		return err
	}
	second, err := start(p.ctx, p.Config)
	if err != nil {
		return fmt.Errorf("started a second time, %w", err)
	}
	defer second.close()
	ctx, cancel := context.WithTimeout(second.ctx, p.Patience)
	defer cancel()
	entries := before.timeline()
	_, err = second.api.Restore(ctx, &pluginpb.RestoreRequest{SessionId: before.id, Open: before.open, Entries: entries})
	if before.open.Live && status.Code(err) == codes.FailedPrecondition {
		return skip("this live session cannot come back: " + status.Convert(err).Message())
	} else if err != nil {
		return fmt.Errorf("given the %d entries that events_sent covered, Restore failed: %w", len(entries), second.explain(errors.New(status.Convert(err).Message())))
	}
	after := &session{process: second, id: before.id, open: before.open}
	if p.isLockstep() {
		return sameFuture(before, after)
	}
	return samePicture(before, after)
}

func samePicture(before, after *session) error {
	want, err := before.look()
	if err != nil {
		return err
	}
	got, err := after.look()
	if err == nil && !before.open.Live && (got.Frame != want.Frame || !bytes.Equal(got.Png, want.Png)) {
		err = fmt.Errorf("at frame %d it was restored to frame %d, or to another picture; send every change as a Timeline before its result, and count it in events_sent",
			want.Frame, got.Frame)
	}
	return err
}
