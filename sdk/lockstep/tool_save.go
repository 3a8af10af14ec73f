package lockstep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/inquiry"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/playback"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// gifSeconds is how far back a GIF or a WAV goes, unless it is told.
const gifSeconds = 30

// errDrifted keeps a run that is not the one that was played out of a test.
var errDrifted = errors.New("playing it again gave another run, so a test of its pictures or values would not hold; " +
	`TOOL_boot_check says why, and pictures:false with no expect saves the steps alone`)

func (b *Backend) save(ctx context.Context, call *tool.Call, a verbs.SaveArgs) (*tool.Result, error) {
	path, err := filepath.Abs(call.Path(a.Path))
	if convert := b.engine.Exports[strings.ToLower(filepath.Ext(path))]; convert != nil && len(a.Expect) == 0 && a.From == nil {
		return b.saveGame(ctx, call, a.SessionID, path, convert)
	}
	if err == nil {
		err = checkFileArgs(a.FileArgs)
	}
	if err == nil {
		err = tool.CheckWritable(path)
	}
	if err != nil {
		return nil, err
	}
	call.ReadOnly = true // as to the game, so that it can be saved while a person plays
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		x := export{Session: s, FileArgs: a.FileArgs, at: path, progress: progressOf(call), result: tool.Obj("path", path, "frame", s.Now.Frame)}
		content, err := x.content(ctx)
		switch {
		case run.IsCutShort(err):
			return tool.Failure(tool.Obj("path", path, "saved", false, "incomplete", true, "next", "call it again to go on"))
		case errors.Is(err, errDrifted):
			return tool.Failure(tool.Obj("path", path, "saved", false, "cause", b.wordsOf(call).Fill(err.Error())))
		case err == nil:
			err = tool.WriteFile(path, content)
		}
		if err != nil {
			return nil, err
		}
		return tool.JSON(x.result)
	})
}

// saveGame writes the game itself in another form. What is at the path may be its only source, so that stays.
func (b *Backend) saveGame(ctx context.Context, call *tool.Call, id, path string, convert func(game.Launch, *game.Files) ([]byte, error)) (*tool.Result, error) {
	call.ReadOnly = true
	return b.do(ctx, call, id, func(s *session.Session) (*tool.Result, error) {
		content, err := convert(s.Launch, s.Files)
		if err == nil {
			err = writeNewFile(path, content)
		}
		if err != nil {
			return nil, err
		}
		return tool.JSON(tool.Obj("path", path))
	})
}

func writeNewFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return tool.BadArguments("%s exists, and a game is never saved over a file; give another path", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // a part of a game must not pass for the whole
	}
	return err
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

func checkFileArgs(a verbs.FileArgs) error {
	isFilm := hasExtension(a.Path, ".gif") || hasExtension(a.Path, ".wav")
	switch {
	case !replay.IsName(a.Path) && !isFilm && !hasExtension(a.Path, ".png"):
		return tool.BadArguments("path must end in %s, .gif, .png or .wav, and %.200q does not", replay.Suffix, a.Path)
	case len(a.Expect) > 0 && !replay.IsName(a.Path):
		return tool.BadArguments("expect is only for a replay; end path in %s, or leave it out", replay.Suffix)
	case a.From != nil && !isFilm:
		return tool.BadArguments("from is only for a GIF or a WAV; end path in .gif or .wav, or leave it out")
	}
	return nil
}

// export is the making of the file that Path names.
type export struct {
	*session.Session
	verbs.FileArgs
	// at is where the file will be, if that is known.
	at       string
	progress inquiry.Progress
	result   tool.Object
}

// content is the whole file or an error. Work that is cut short stays with the session.
func (x *export) content(ctx context.Context) (content []byte, err error) {
	c, err := x.Live(ctx)
	switch {
	case err != nil:
		return nil, err
	case hasExtension(x.Path, ".png"):
		shown, err := c.Picture(ctx)
		if err != nil {
			return nil, err
		}
		return tool.EncodePNG(picture.Enlarged(shown, x.Scale))
	case hasExtension(x.Path, ".gif"):
		content, err = x.gif(ctx, c.Status.Rate())
	case hasExtension(x.Path, ".wav") && !c.Can.Has(game.Audio):
		return nil, tool.BadArguments("this game's engine makes no sound, so there is no .wav; sounds in its results lists what began to play")
	case hasExtension(x.Path, ".wav"):
		content, err = x.wav(ctx, c.Status.Rate())
	default:
		content, err = x.replay(ctx)
	}
	if !run.IsCutShort(err) {
		x.DropUnfinished()
	}
	return content, err
}

// firstFrame is that of a GIF or a WAV.
func (x *export) firstFrame(fps int) (int, error) {
	now := x.Now.Frame
	from := max(now-gifSeconds*fps, 0)
	if x.From != nil {
		from = *x.From
	}
	if least := max(now-MaxGIFFrames, 0); from < least || from > now {
		return 0, tool.BadArguments("from must be from %d to %d, not %d: a GIF or a WAV ends at this frame, and holds at most %d", least, now, from, MaxGIFFrames)
	}
	x.result.Put("from", from)
	return from, nil
}

func (x *export) wav(ctx context.Context, fps int) ([]byte, error) {
	from, err := x.firstFrame(fps)
	if err != nil {
		return nil, err
	} else if from == x.Now.Frame {
		return nil, tool.BadArguments("no time passes from frame %d to this one, so there is no sound; step first, or give an earlier from", from)
	}
	track := session.Resume(x.Session, from, func() *playback.Soundtrack { return playback.NewSoundtrack(x.Run, from) })
	if err := track.Run(ctx, x.progress); err != nil {
		return nil, err
	}
	x.result.Put("seconds", math.Round(100*track.Seconds())/100)
	return track.Encode(), nil
}

func (x *export) gif(ctx context.Context, fps int) ([]byte, error) {
	from, err := x.firstFrame(fps)
	if err != nil {
		return nil, err
	}
	animation := session.Resume(x.Session, []int{from, x.Scale}, func() *playback.Animation { return playback.NewAnimation(x.Run, from, x.Scale) })
	if err := animation.Run(ctx, x.progress); err != nil {
		return nil, err
	}
	return animation.Encode(ctx)
}

func (x *export) replay(ctx context.Context) (_ []byte, err error) {
	var folder string
	if x.at != "" {
		folder = filepath.Dir(x.at)
	}
	file := playback.Describe(x.Run, folder)
	if missed, err := playback.DropMissedGoals(ctx, x.Run, file); err != nil {
		return nil, err
	} else if missed != nil {
		x.result.Put("goals_no_longer_reached", missed)
	}
	var old *replay.Replay
	if x.at != "" {
		if old, err = playback.Replaced(x.Run, file, x.at); err != nil {
			return nil, err
		}
	}
	if err := playback.AtEnd(ctx, x.Run, func(end *run.Cursor) error { return x.noteEnd(ctx, end, file, old) }); err != nil {
		return nil, err
	}
	// The fix of a crash may well change what was drawn on the way to it.
	if file.Error != nil {
		x.result.Put("fails_until_fixed", true)
	}
	if x.Pictures == nil && file.Error == nil && !file.HasGoal() || x.Pictures != nil && *x.Pictures {
		checksums := session.Resume(x.Session, nil, func() *playback.Checksums { return playback.NewChecksums(x.Run) })
		if err := checksums.Run(ctx, x.progress); err != nil {
			return nil, err
		}
		file.Pictures = checksums.Sums
	}
	x.result.Put("checks_pictures", len(file.Pictures) > 0)
	drift := x.TakeDrift()
	if x.NoteDrift(drift); drift != nil && len(file.Pictures)+len(x.Expect) > 0 {
		return nil, errDrifted
	}
	return playback.Encode(x.Engine, file)
}

// noteEnd records how the game stands, and says what became of the checks of a replay that is replaced.
func (x *export) noteEnd(ctx context.Context, end *run.Cursor, file, old *replay.Replay) error {
	if err := playback.NoteEnd(ctx, end, file, x.Expect); err != nil {
		return err
	}
	var values tool.Object
	for _, e := range file.Expect {
		values.Put(e.Expression, e.Value)
	}
	if values != nil {
		x.result.Put("values", values)
	}
	if old == nil {
		return nil
	}
	kept, dropped := playback.Inherit(file, old)
	if dropped != nil {
		x.result.Put("expect_dropped", dropped)
	}
	if len(kept) == 0 {
		return nil
	}
	x.result.Put("expect_kept", len(kept))
	if end.Can.Evaluate == nil || end.Status.State == game.Failed {
		return nil
	}
	check := playback.Of(x.Run)
	err := check.CheckExpectations(ctx, end, kept)
	if len(check.Differences) > 0 {
		x.result.Put("differences", check.Differences)
	}
	return err
}

// keep saves the steps of all of an abandoned session's current branch, with their pictures if there is time.
func keep(ctx context.Context, s *session.Session) (path string, err error) {
	s.DropUnfinished()
	s.Release()
	s.MoveTo(s.Branch, s.Branch.End.At)
	s.Pause = nil
	file := playback.Describe(s.Run, "")
	checksums := playback.NewChecksums(s.Run)
	defer checksums.Close()
	err = playback.AtEnd(ctx, s.Run, func(end *run.Cursor) error { return playback.NoteEnd(ctx, end, file, nil) })
	if err == nil && file.Error == nil && !file.HasGoal() && checksums.Run(ctx, func(int, int) {}) == nil && s.TakeDrift() == nil {
		file.Pictures = checksums.Sums
	}
	if path, err = playback.WriteToCache(s.Run, s.ID, file); err != nil {
		return "", fmt.Errorf("writing it: %w", err)
	}
	return path, nil
}
