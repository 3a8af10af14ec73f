package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

func (b *Backend) screen(ctx context.Context, call *tool.Call, a verbs.ScreenArgs) (*tool.Result, error) {
	reply := session.Reply{PictureArgs: a.PictureArgs, View: a.Show}
	if a.Crop != nil {
		const most = 1 << 20
		x, y, w, h := a.Crop[0], a.Crop[1], a.Crop[2], a.Crop[3]
		if w < 1 || h < 1 || max(x, -x, y, -y, w, h) > most {
			return nil, tool.BadArguments("crop is %v; give [x, y, w, h] in the game's pixels, with w and h of 1 or more", a.Crop)
		}
		reply.Crop = image.Rect(x, y, x+w, y+h)
	}
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		c, err := s.Live(ctx)
		if err != nil {
			return nil, err
		}
		return s.AnswerFrom(ctx, c, reply)
	})
}

func (b *Backend) read(ctx context.Context, call *tool.Call, a verbs.ReadArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		c, err := liveWith(ctx, s, game.Expressions)
		var values any
		switch {
		case err != nil:
		case len(a.Globals) > 0:
			return readNamed(ctx, c, a)
		case c.Can.Variables == nil:
			err = tool.BadArguments("globals is required, as this engine cannot list a game's variables: give a list of 1 to 64 strings")
		default:
			values, err = run.Ask(ctx, c, func(ctx context.Context) (json.RawMessage, error) { return c.Can.Variables(ctx, a.Depth) })
		}
		if err != nil {
			return nil, err
		}
		return tool.JSON(tool.Obj("values", values))
	})
}

// readNamed says which of the values that are null only seem so, as their names are misspelt.
func readNamed(ctx context.Context, c *run.Cursor, a verbs.ReadArgs) (*tool.Result, error) {
	values, err := c.Values(ctx, "globals", a.Globals, a.Depth)
	if err != nil {
		return nil, err
	}
	var unknown tool.Object
	for _, m := range values {
		if text, _ := m.Value.(json.RawMessage); string(text) != "null" {
			continue
		}
		if err := c.UnknownName(ctx, m.Key); game.IsRefusal(err) {
			unknown.Put(m.Key, err.Error())
		} else if err != nil {
			return nil, err
		}
	}
	result := tool.Obj("values", values)
	if unknown != nil {
		result.Put("unknown", unknown)
	}
	return tool.JSON(result)
}

const bytesPerRow = 16

func (b *Backend) peek(ctx context.Context, call *tool.Call, a verbs.PeekArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		c, err := liveWith(ctx, s, game.RAM)
		if err == nil {
			err = b.checkAddress(&c.Can, a.Addr)
		}
		if err != nil {
			return nil, err
		}
		if size := b.engine.MemorySize; size > 0 {
			a.Len = min(a.Len, size-a.Addr)
		}
		data, err := run.Ask(ctx, c, func(ctx context.Context) ([]byte, error) { return c.Can.Peek(ctx, a.Addr, a.Len) })
		if err != nil {
			return nil, err
		} else if len(data) == 0 {
			return nil, tool.BadArguments("addr %#x is past the end of this game's RAM; give a lower one", a.Addr)
		}
		rows := []string{}
		for row := range slices.Chunk(data, bytesPerRow) {
			rows = append(rows, fmt.Sprintf("0x%04x: % x", a.Addr+bytesPerRow*len(rows), row))
		}
		return tool.JSON(tool.Obj("rows", rows))
	})
}

// checkAddress lets any pass for a game that has RAM of a size which its engine does not declare, as a bridge's has.
func (b *Backend) checkAddress(can *game.Abilities, addr int) error {
	if size := b.engine.MemorySize; size == 0 && !can.Has(game.RAM) {
		return tool.BadArguments("addr is for an engine that has RAM, and this has none")
	} else if size > 0 && addr >= size {
		return tool.BadArguments("addr must be an integer from 0 to %d, not %d", size-1, addr)
	}
	return nil
}
