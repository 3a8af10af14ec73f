package sdktest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// with is the arguments of a call.
type with = map[string]any

func checkInputs(p *process) error {
	if !p.isLockstep() {
		return notLockstep
	}
	s, err := p.openSession()
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 0))
	for _, kind := range slices.Sorted(maps.Keys(inputKinds)) {
		step := Call{"step", inputKinds[kind](s.about, random)}
		if kind == "player2" { // none would be no input at all
			step.Arguments[kind] = append(slices.Clone(s.about.Buttons), "a")[:1]
		}
		if !slices.Contains(s.about.Inputs, kind) {
			_, err = s.refusal(step)
		} else {
			_, err = s.observe(step)
		}
		if err != nil {
			return err
		}
	}
	words, err := s.refusal(Call{"step", with{"buttons": []string{"no such button"}}})
	if err == nil && !strings.Contains(words, "no such button") {
		err = fmt.Errorf("an unknown button got %.200q, which does not name it", words)
	}
	return err
}

// valued is a result with the values of expressions.
type valued struct {
	sight
	Reached bool
	Values  map[string]json.RawMessage
}

func checkExpressions(p *process) error {
	if !p.isLockstep() {
		return notLockstep
	}
	s, err := p.openSession()
	if err != nil {
		return err
	}
	if !s.can("read") {
		return skip("it has no expressions")
	}
	value := cmp.Or(p.Value, "1+1")
	watched := map[int64]string{}
	var last valued
	for _, step := range s.route(1)[:8] {
		var read valued
		step.Arguments["watch"] = []string{value}
		if err := cmp.Or(s.use(step, &last), s.use(Call{"read", with{"globals": []string{value}}}, &read)); err != nil {
			return err
		}
		if watched[last.Frame] = string(last.Values[value]); string(read.Values[value]) != watched[last.Frame] {
			return fmt.Errorf("at frame %d, %s is %s by watch and %s by read", last.Frame, value, watched[last.Frame], read.Values[value])
		}
	}
	if err := s.checkTrace(value, watched); err != nil || last.State != "ready" {
		return err
	}
	return s.checkUntil(last.sight)
}

func (s *session) checkTrace(value string, watched map[int64]string) error {
	var traced struct{ Changes []valued }
	if err := s.use(Call{"trace", with{"watch": []string{value}}}, &traced); err != nil {
		return err
	}
	if s.Value != "" && len(traced.Changes) < 2 {
		return fmt.Errorf("%s never changed; give a value that play changes", value)
	}
	for frame, want := range watched {
		var got string
		for _, change := range traced.Changes {
			if change.Frame <= frame {
				got = string(change.Values[value])
			}
		}
		if got != want {
			return fmt.Errorf("at frame %d, %s was %s by watch and is %s by trace", frame, value, want, got)
		}
	}
	return nil
}

func (s *session) checkUntil(before sight) error {
	if _, err := s.refusal(Call{"step", with{"frames": 30, "watch": []string{"(("}}}); err != nil {
		return err
	}
	var after, stopped, unstopped valued
	if err := s.use(Call{Tool: "screen"}, &after); err != nil {
		return err
	}
	if err := after.against(before); err != nil {
		return fmt.Errorf("after a step that was refused, %w", err)
	}
	err := cmp.Or(
		s.use(Call{"step", with{"frames": 9, "until": "1==1"}}, &stopped), s.use(Call{"step", with{"frames": 9, "until": "1==2"}}, &unstopped))
	if err == nil && unstopped.State == "ready" && (!stopped.Reached || unstopped.Reached || stopped.Frame != before.Frame+1 || unstopped.Frame != stopped.Frame+9) {
		err = fmt.Errorf("from frame %d, until 1==1 stopped at %d, and then 9 frames until 1==2 at %d; stop after the first frame for which it holds",
			before.Frame, stopped.Frame, unstopped.Frame)
	}
	return err
}

// questions returns a call of each verb that only looks, of those that the game has.
func (s *session) questions() []Call {
	value := cmp.Or(s.Value, "1+1")
	return slices.DeleteFunc([]Call{
		{"screen", with{"crop": []int{0, 0, 8, 8}}}, {"read", with{"globals": []string{value}, "depth": 3}}, {"trace", with{"watch": []string{value}}},
		{"eval", with{"code": cmp.Or(s.Edit, value), "keep": false}}, {"profile", nil}, {"debug", with{"action": "stack"}},
		{"why", with{"pixel": []int{s.about.Width / 2, s.about.Height / 2}}}, {"save", with{"path": "look.png"}},
	}, func(call Call) bool { return !s.can(call.Tool) })
}

func checkLooking(p *process) error {
	s, steps, want, err := playRoute(p)
	if err != nil {
		return err
	}
	// Another session would have another date, which a game may go by.
	if _, err := s.observe(Call{Tool: "reset"}); err != nil {
		return err
	}
	questions := s.questions()
	for i, step := range steps {
		got, err := s.observe(step)
		if err != nil {
			return err
		}
		if err := got.against(want[i]); err != nil {
			return fmt.Errorf("in a session that is asked questions between its steps, %w; only a step or an edit may change a game", err)
		}
		if i >= len(questions) {
			continue
		}
		// An engine may answer why for values alone.
		if err := s.use(questions[i], new(struct{})); err != nil && (questions[i].Tool != "why" || !strings.Contains(err.Error(), "bad arguments")) {
			return err
		}
	}
	return nil
}

func checkReplays(p *process) error {
	s, _, _, err := playRoute(p)
	if err != nil {
		return err
	}
	save := Call{"save", with{"path": "play.replay.json"}}
	if s.can("read") && p.Value != "" {
		save.Arguments["expect"] = []string{p.Value}
	}
	if s.can("eval") && p.Edit != "" {
		if _, err := s.observe(Call{"eval", with{"code": p.Edit}}); err != nil {
			return err
		}
	}
	want, err := s.observe(Call{"step", with{"frames": 3}})
	if err != nil {
		return err
	}
	var reloaded struct {
		DivergedAt  *int `json:"diverged_at"`
		Differences json.RawMessage
	}
	if err := cmp.Or(s.use(save, new(struct{})), s.use(Call{Tool: "reload"}, &reloaded)); err != nil {
		return err
	}
	if reloaded.DivergedAt != nil {
		return fmt.Errorf("reloaded with no edit, it differs at frame %d: %.300s", *reloaded.DivergedAt, reloaded.Differences)
	}
	return s.checkReplayOpens(want)
}

func (s *session) checkReplayOpens(want sight) error {
	result, err := s.must(request{name: pluginpb.ActionTest, isAction: true, arguments: `{"path":"play.replay.json"}`})
	if err != nil {
		return err
	}
	if want.State != "error" && !strings.Contains(result.Text, `"differences":[]`) {
		return fmt.Errorf("its replay fails as a test: %.300s", result.Text)
	}
	var opened struct {
		ID string `json:"session_id"`
	}
	result, err = s.exchange(request{name: "boot", isVerb: true, arguments: `{"path":"play.replay.json"}`})
	if err != nil || json.Unmarshal([]byte(result.Text), &opened) != nil {
		return cmp.Or(err, fmt.Errorf("its replay does not open: %.300s", result.GetText()))
	}
	got, err := (&session{process: s.process, id: opened.ID, about: s.about}).observe(Call{Tool: "screen"})
	if err != nil {
		return err
	}
	if err := got.against(want); err != nil {
		return fmt.Errorf("opened from its replay, %w", err)
	}
	return nil
}
