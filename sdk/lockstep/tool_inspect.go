package lockstep

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func (b *Backend) screenTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name: "screen", Description: "See the current frame.", Doc: "Returns the status and the picture.", ReadOnly: true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			return s.answer(reply{pictureArgs: a.pictureArgs})
		})
	})
}

func (b *Backend) readTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		Globals []string `json:"globals" required:"true" min:"1" max:"64" help:"dotted paths or expressions"`
		Depth   int      `json:"depth" default:"1" min:"0" max:"16" doc:"How many levels of tables to open."`
	}
	return declare(b.engine, tool.Spec{
		Name:        "read",
		Description: "Read variables. Never changes the game.",
		Doc:         "Returns `{values: {path: value}}`.",
		ReadOnly:    true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			values, err := s.evaluateAll("globals", a.Globals, a.Depth)
			if err != nil {
				return nil, err
			}
			return tool.JSON(object{{"values", values}})
		})
	})
}

// evaluate returns the value of an expression that was given in the named argument.
func (r *run) evaluate(argument, expression string, depth int) (json.RawMessage, error) {
	evaluator, err := as[Evaluator](r, "evaluate expressions")
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(expression) == "" {
		return nil, tool.BadArguments("%s has an empty expression", argument)
	}
	value, err := evaluator.Evaluate(expression, depth)
	if err != nil {
		return nil, tool.BadArguments("%s %.200q fails at frame %d: %v", argument, expression, r.now.frame, err)
	}
	return value, nil
}

func (r *run) evaluateAll(argument string, expressions []string, depth int) (values object, err error) {
	for i, expression := range expressions {
		if slices.Contains(expressions[:i], expression) {
			continue
		}
		value, err := r.evaluate(argument, expression, depth)
		if err != nil {
			return nil, err
		}
		values.put(expression, value)
	}
	return values, nil
}

// evaluateEach is evaluateAll that puts an expression's error in place of its value.
func (r *run) evaluateEach(expressions []string) (values object) {
	for i, expression := range expressions {
		if evaluator, ok := r.game.(Evaluator); ok && !slices.Contains(expressions[:i], expression) {
			value, _ := valueOrError(evaluator, expression)
			values.put(expression, value)
		}
	}
	return values
}

func valueOrError(game Evaluator, expression string) (json.RawMessage, error) {
	value, err := game.Evaluate(expression, 1)
	if err != nil {
		value, _ = json.Marshal("[error: " + err.Error() + "]") // a string always encodes
	}
	return value, err
}

func (r *run) holds(argument, condition string) (bool, error) {
	value, err := r.evaluate(argument, condition, 0)
	return err == nil && string(value) != "null" && string(value) != "false", err
}

const bytesPerRow = 16

func (b *Backend) peekTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		Addr int `json:"addr" required:"true" help:"a number, or hex as \"0x6000\""`
		Len  int `json:"len" default:"64" min:"1" max:"4096"`
	}
	return declare(b.engine, tool.Spec{
		Name:        "peek",
		Description: "Read RAM as hex.",
		Doc:         "Returns `{rows: [\"0x6000: 00 1f ...\"]}`, 16 bytes a row. It stops at the end of memory.",
		ReadOnly:    true,
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			memory, err := as[Memory](s.run, "read RAM")
			if err != nil {
				return nil, err
			}
			data, err := memory.Peek(a.Addr, min(a.Len, b.engine.MemorySize-a.Addr))
			if err != nil {
				return nil, err
			}
			rows := []string{}
			for row := range slices.Chunk(data, bytesPerRow) {
				rows = append(rows, fmt.Sprintf("0x%04x: % x", a.Addr+bytesPerRow*len(rows), row))
			}
			return tool.JSON(object{{"rows", rows}})
		})
	}, tool.Range("addr", 0, float64(b.engine.MemorySize-1)))
}
