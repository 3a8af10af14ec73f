package inapp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// AddTool adds a tool of the game's own, which Playhead offers through
// okinawa_call. Its handler runs on the game's thread, inside [App.EndFrame],
// so it may touch the game and should be quick. AddTool panics if the name is taken.
func (a *App) AddTool(t *tool.Tool) {
	a.toolsMu.Lock()
	defer a.toolsMu.Unlock()
	if wire.IsStandard(t.Name) || wire.IsForViewer(t.Name) || findTool(a.tools, t.Name) != nil {
		panic("inapp: there is already a tool named " + t.Name)
	}
	a.tools = append(a.tools, t)
}

// toolbox is every tool of an app, as a server offers them.
type toolbox struct {
	app       *App
	standard  []*tool.Tool
	forViewer []*tool.Tool
}

func newToolbox(a *App) *toolbox {
	forViewer := []*tool.Tool{tool.New(tool.Spec{Name: wire.FeedTool}, a.feed), tool.New(tool.Spec{Name: wire.TypeTool}, a.typeForViewer)}
	return &toolbox{app: a, forViewer: forViewer, standard: []*tool.Tool{
		implement(wire.ViewFrame, a.viewFrame),
		implement(wire.Screenshot, a.screenshot),
		implement(wire.PressKey, a.pressKey),
		implement(wire.PressKeys, a.pressKeys),
		implement(wire.Mouse, a.useMouse),
		implement(wire.View, a.setView),
		implement(wire.SetItemVisible, a.setItemVisible),
		implement(wire.Console, a.useConsole),
		implement(wire.Config, a.useConfig),
		implement(wire.GetPerformance, a.getPerformance),
		implement(wire.Input, a.setGate),
		implement(wire.GetState, a.getState),
		implement(wire.Quit, a.quit),
	}}
}

func implement[A any](declared wire.Tool[A], handler tool.Handler[A]) *tool.Tool {
	return tool.New(declared.Spec, func(ctx context.Context, call *tool.Call, args A) (*tool.Result, error) {
		if err := declared.Check(args); err != nil {
			return nil, err
		}
		return handler(ctx, call, args)
	})
}

func (b *toolbox) list() []*tool.Tool {
	b.app.toolsMu.Lock()
	defer b.app.toolsMu.Unlock()
	return slices.Concat(b.standard, b.app.tools)
}

// call runs a tool, and passes its result to reply before the app may quit.
func (b *toolbox) call(ctx context.Context, name string, arguments json.RawMessage, reply func(*tool.Result)) {
	if name == wire.Quit.Name || name == wire.Console.Name {
		b.app.farewells.Add(1)
		defer b.app.farewells.Add(-1)
	}
	t := findTool(append(b.list(), b.forViewer...), name)
	switch {
	case t == nil:
		reply(tool.Refusal(fmt.Errorf("there is no tool %.40q; tools/list has their names", name)))
	case wire.IsForViewer(name) || wire.IsStandard(name):
		reply(t.Run(ctx, &tool.Call{}, arguments))
	default:
		result, err := onGameThread(ctx, b.app, func() (*tool.Result, error) { return t.Run(ctx, &tool.Call{}, arguments), nil })
		if err != nil {
			result = tool.Refusal(err)
		}
		reply(result)
	}
}

func findTool(tools []*tool.Tool, name string) *tool.Tool {
	if i := slices.IndexFunc(tools, func(t *tool.Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

// answer runs work on the game's thread. Its value is encoded there too, as it
// may share memory with the game.
func (a *App) answer(ctx context.Context, work func() (any, error)) (*tool.Result, error) {
	return onGameThread(ctx, a, func() (*tool.Result, error) {
		value, err := work()
		if err != nil {
			return nil, err
		}
		return tool.JSON(value)
	})
}

func (a *App) quit(ctx context.Context, _ *tool.Call, _ struct{}) (*tool.Result, error) {
	return a.answer(ctx, func() (any, error) {
		a.quitAsked = true
		return map[string]bool{"quitting": true}, nil
	})
}

// unknown is the refusal for a name that is not among names.
func unknown(kind, name string, names []string) error {
	const most = 40
	known := strings.Join(names[:min(len(names), most)], ", ")
	switch {
	case len(names) == 0:
		known = "none"
	case len(names) > most:
		known += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return fmt.Errorf("there is no %s %.80q; the app has %s", kind, name, known)
}
