package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// mostActs is how many of a tab's actions may be running, or have an answer that it has not read.
const mostActs = 512

// offering returns the tile of a session, if that offers an action. The caller holds the board's lock.
func (b *board) offering(id, action string) (*tile, error) {
	found := b.find(id)
	if found == nil {
		return nil, fmt.Errorf("there is no open session %q", id)
	}
	if !slices.Contains(found.open.GetOpen().Actions, action) {
		return nil, fmt.Errorf("session %s does not offer %q", id, action)
	}
	return found, nil
}

// act starts one of a session's actions, whose result goes back under the command's id.
func (t *tab) act(ctx context.Context, c command) error {
	if c.Action == pluginpb.ActionTakeOver || c.Action == pluginpb.ActionInput {
		return fmt.Errorf("%s is a command of its own", c.Action)
	}
	t.board.mu.Lock()
	target, err := t.board.offering(c.Session, c.Action)
	t.board.mu.Unlock()
	if err != nil {
		return err
	}
	return t.answer(c, func() *tool.Result { return t.host.Act(ctx, target.backend, target.id, c.Action, c.Arguments) })
}

// answer starts the work of a command.
func (t *tab) answer(c command, work func() *tool.Result) error {
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	if t.acts == mostActs {
		return fmt.Errorf("%d actions are waiting already", mostActs)
	}
	t.acts++
	go func() {
		result := work()
		t.board.change(func() {
			t.answers = append(t.answers, update{Type: "answer", ID: c.ID, Text: result.Text, Failed: result.IsError, Files: result.Images})
		})
	}()
	return nil
}

func (t *tab) listStored() *tool.Result {
	result, err := tool.JSON(tool.Obj("sessions", append([]tool.StoredSession{}, t.host.Stored()...)))
	if err != nil {
		return tool.Refusal(err)
	}
	return result
}

// resume takes only what the page could list, as the store also has the sessions of other folders.
func (t *tab) resume(ctx context.Context, id string) *tool.Result {
	if !slices.ContainsFunc(t.host.Stored(), func(s tool.StoredSession) bool { return s.ID == id }) {
		return tool.Refusal(fmt.Errorf("session %.40q is not among this folder's stored ones; it may be open in another server", id))
	}
	if err := t.host.Resume(ctx, id); err != nil {
		return tool.Refusal(err)
	}
	return &tool.Result{}
}

// openDemo takes no path from the page, so the link opens no file.
func (t *tab) openDemo(ctx context.Context, backend string) *tool.Result {
	return t.host.Act(ctx, backend, "", pluginpb.ActionOpen, json.RawMessage(`{"path":"demo"}`))
}
