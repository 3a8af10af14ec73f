package lockstep

import (
	"cmp"
	"fmt"
	"image"
	"strings"
	"sync/atomic"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// session is a run as clients, the host and the viewer see it. Only its owner goroutine uses it,
// summary aside.
type session struct {
	*run
	id      string
	events  sdk.Emitter
	journal journal
	// held and fps are as the viewer is to show them.
	held step
	fps  int
	// unreported are the frames that a person has played since the agent's last result.
	unreported []frameRange
	// soughtByPerson is where they have last moved the session to since then, if anywhere.
	soughtByPerson object
	breakpoints    []Breakpoint
	// summary lets the session be listed while it is busy.
	summary atomic.Pointer[summary]
}

type summary struct {
	path  string
	frame int
	state State
}

// publish tells the host and the viewer how the session stands. Every change must be followed by it,
// before the call answers.
func (s *session) publish() {
	entries, isNew := s.journal.catchUp(s.run)
	if entries = append(entries, s.noteStanding()...); isNew {
		s.events.Rewrite(entries...)
	} else if len(entries) > 0 {
		s.events.Record(entries...)
	}
	status := s.game.Status()
	s.summary.Store(&summary{s.launch.Path, s.now.frame, status.State})
	s.events.ShowStatus(s.now.frame, string(status.State), status.Error.String())
	if s.fps != status.FPS {
		s.fps = status.FPS
		s.events.ShowFigures(map[string]float64{"fps": float64(s.fps)})
	}
	s.show()
}

// show gives the viewer the log and, if anyone is watching, the picture.
func (s *session) show() {
	s.showLog()
	if s.events.Watched() {
		s.events.ShowFrame(s.now.frame, s.game.Picture())
	}
}

// showAll is for someone who has just begun to watch.
func (s *session) showAll() {
	s.showInput(s.held)
	s.show()
}

func (s *session) showLog() {
	lines, _ := s.output.unshown.Take()
	s.events.ShowLog(lines...)
}

// String words the error for a person. It is empty for nil.
func (e *GameError) String() string {
	switch {
	case e == nil:
		return ""
	case e.File == "":
		return e.Message
	}
	head := fmt.Sprintf("%s:%d: %s\n    %s", e.File, e.Line, e.Message, e.Source)
	return strings.Join(append([]string{head}, e.Stack...), "\n  in ")
}

// pictureArgs are the arguments of every tool that returns a picture.
type pictureArgs struct {
	Screenshot bool `json:"screenshot" default:"true" doc:"Whether to return the picture."`
	Scale      int  `json:"scale" default:"2" min:"1" max:"4" doc:"The picture's pixels for each of the game's."`
}

// reply is what a tool adds to the status.
type reply struct {
	pictureArgs
	extra object
	// picture stands in for the screenshot.
	picture image.Image
	// more follow the screenshot.
	more []image.Image
	// showsPosition adds where the game failed. Where it is paused is always there.
	showsPosition bool
}

// answer makes the result of an action: the status, and what the tool adds.
func (s *session) answer(r reply) (*tool.Result, error) {
	status, screen := s.game.Status(), s.game.Picture()
	result := object{
		{"session_id", s.id}, {"frame", s.now.frame}, {"fps", status.FPS}, {"state", status.State}, {"screen", checksum(screen)},
	}
	if len(s.branches) > 1 {
		result.put("branch", s.branch.id)
	}
	if s.now != s.branch.end {
		result.put("last_frame", s.branch.end.frame)
	}
	result = append(result, r.extra...)
	if game, ok := s.game.(Debugger); ok && (r.showsPosition || status.State == Break) && game.Position() != nil {
		result.put("at", game.Position())
	}
	if status.Error != nil {
		result.put("error", status.Error)
	}
	s.output.take(&result)

	var pictures []image.Image
	if r.picture != nil {
		pictures = append(pictures, r.picture)
	} else if r.Screenshot {
		for _, picture := range append([]image.Image{screen}, r.more...) {
			pictures = append(pictures, tool.Enlarge(picture, cmp.Or(r.Scale, 1)))
		}
	}
	if status.State == Failed {
		return tool.Failure(result, pictures...)
	}
	return tool.JSON(result, pictures...)
}

// as returns the game as one of the optional interfaces, or the refusal for a game that lacks it.
func as[T any](r *run, lacking string) (T, error) {
	able, ok := r.game.(T)
	if !ok {
		return able, fmt.Errorf("this session's engine cannot %s%s", lacking, r.engine.Advice)
	}
	return able, nil
}
