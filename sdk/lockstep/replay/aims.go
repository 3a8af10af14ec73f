package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// Aim is what a step is for. One of Until, Goal and Expect is set.
type Aim struct {
	// Until ends the step early, and must come to hold. Took is the frames that this took, or 0 if not known.
	Until string `json:"until,omitempty"`
	Took  int    `json:"took,omitempty"`
	Goal  *Goal  `json:"goal,omitempty"`
	// Expect is checked where it stands.
	Expect []Expectation `json:"expect,omitempty"`
}

// Goal is something that can be reached, by any way.
type Goal struct {
	Goal     string   `json:"goal"`
	Avoid    string   `json:"avoid,omitempty"`
	Maximize string   `json:"maximize,omitempty"`
	Cells    []string `json:"cells,omitempty" max:"16"`
	Buttons  []string `json:"buttons,omitempty" max:"32"`
	// Budget is the frames in which a search must find a new way, or 0 for the default.
	Budget int `json:"budget,omitempty" min:"0"`
	// Way has the plain steps that reached it last.
	Way []Step `json:"-"`
}

// HasGoal reports whether one of the steps is a goal.
func (r *Replay) HasGoal() bool {
	for _, s := range r.Steps {
		if s.Aim != nil && s.Aim.Goal != nil {
			return true
		}
	}
	return false
}

// Plain returns the frames and the edits that a step came to last, with no aim.
func (s Step) Plain() []Step {
	aim := s.Aim
	switch s.Aim = nil; {
	case aim == nil:
	case aim.Goal != nil:
		return aim.Goal.Way
	case aim.Until == "":
		return nil
	case aim.Took > 0:
		s.Frames = min(aim.Took, s.Frames)
	}
	return []Step{s}
}

// aimedStep reads a step that is a goal or a check. It reports false for any other.
func (p *parser) aimedStep(text []byte) (step Step, ok bool, err error) {
	var members map[string]json.RawMessage
	if !bytes.Contains(text, []byte(`"goal"`)) && !bytes.Contains(text, []byte(`"expect"`)) || json.Unmarshal(text, &members) != nil {
		return step, false, nil
	}
	switch {
	case members["goal"] != nil:
		step.Aim = &Aim{}
		step.Aim.Goal, err = p.goal(members)
	case members["expect"] == nil:
		return step, false, nil
	case len(members) > 1:
		err = errors.New("a step with expect has nothing else; make it two steps")
	default:
		inner := parser{text: members["expect"], decoder: json.NewDecoder(bytes.NewReader(members["expect"])), line: p.line, replay: &Replay{}}
		err = inner.object("expect", inner.expectation)
		step.Aim = &Aim{Expect: inner.replay.Expect}
	}
	return step, true, err
}

func (p *parser) goal(members map[string]json.RawMessage) (*Goal, error) {
	var way []json.RawMessage
	if text := members["way"]; text != nil && json.Unmarshal(text, &way) != nil {
		return nil, errors.New("a goal's way must be a list of steps")
	}
	delete(members, "way")
	text, _ := json.Marshal(members) // it came from JSON
	goal := &Goal{}
	if err := tool.Parse(text, goal); err != nil || strings.TrimSpace(goal.Goal) == "" {
		return nil, fmt.Errorf(`a goal is like {"goal":"EXPR","avoid":"EXPR","way":[STEP]}: %.200s`, problemOf(err, "its expression is empty"))
	}
	for i, text := range way {
		step, err := ParseStep(text)
		if err == nil && (step.Edit != "" || step.Aim != nil) {
			err = errors.New("it may have only an input and frames")
		}
		if err == nil {
			err = p.count(step)
		}
		if err != nil {
			return nil, fmt.Errorf("step %d of this goal's way: %w", i+1, err)
		}
		step.Line = p.line
		goal.Way = append(goal.Way, step)
	}
	return goal, nil
}

func problemOf(err error, otherwise string) string {
	if err == nil {
		return otherwise
	}
	return strings.TrimPrefix(err.Error(), "bad arguments: ")
}

// step returns a step's text. A goal's way has a line for each of its own.
func (w *writer) step(s Step) string {
	aim := s.Aim
	join := func(object, members string) string { return strings.TrimSuffix(object, "}") + "," + members + "}" }
	var parts []string
	switch {
	case aim == nil:
		return w.text(s)
	case aim.Until != "":
		return join(w.text(s), strings.TrimSuffix(strings.TrimPrefix(w.text(aim), "{"), "}"))
	case aim.Goal == nil:
		for _, e := range aim.Expect {
			parts = append(parts, w.pair(e.Expression, e.Value))
		}
		return `{"expect":{` + strings.Join(parts, ", ") + "}}"
	}
	for _, step := range aim.Goal.Way {
		parts = append(parts, "\n      "+w.text(step))
	}
	return join(w.text(aim.Goal), `"way":[`+strings.Join(parts, ",")+"\n    ]")
}
