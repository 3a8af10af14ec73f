package viewer

import (
	"context"
	"fmt"
	"slices"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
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
	defer t.board.mu.Unlock()
	target, err := t.board.offering(c.Session, c.Action)
	if err != nil {
		return err
	}
	if t.acts == mostActs {
		return fmt.Errorf("%d actions are waiting already", mostActs)
	}
	t.acts++
	go func() {
		result := t.host.Act(ctx, target.backend, target.id, c.Action, c.Arguments)
		t.board.change(func() {
			t.answers = append(t.answers, update{Type: "answer", ID: c.ID, Text: result.Text, Failed: result.IsError, Files: result.Images})
		})
	}()
	return nil
}
