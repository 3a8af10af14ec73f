package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

type pictureArgs struct {
	Screenshot bool `json:"screenshot" default:"true"`
	Scale      int  `json:"scale" default:"2" min:"1" max:"4" help:"Zoom"`
}

type step struct {
	Buttons []string `json:"buttons,omitempty"`
	Frames  int      `json:"frames" default:"1" min:"1" max:"36000"`
}

type playArgs struct {
	Steps []step `json:"steps,omitempty" max:"2"`
	pictureArgs
	Name  string          `json:"name,omitempty"`
	Addr  *uint16         `json:"addr,omitempty"`
	Speed float64         `json:"speed,omitempty" min:"0"`
	Watch []string        `json:"watch,omitempty"`
	Pixel *[2]int         `json:"pixel,omitempty"`
	Extra json.RawMessage `json:"extra,omitempty"`
	Mouse *struct {
		X int `json:"x" required:"true"`
	} `json:"mouse,omitempty"`
}

func echo[A any](_ context.Context, _ *tool.Call, args A) (*tool.Result, error) {
	return tool.JSON(args)
}

func run(t *tool.Tool, arguments string) *tool.Result {
	return t.Run(context.Background(), &tool.Call{Name: "toy_" + t.Name}, []byte(arguments))
}

var play = tool.New(tool.Spec{Name: "play"}, echo[playArgs], tool.Enum("steps[].buttons", "left", "right"))

func TestAcceptedArguments(t *testing.T) {
	const defaults = `"screenshot":true,"scale":2`
	for given, want := range map[string]string{
		``:                                    defaults,
		`null`:                                defaults,
		`{"scale":null,"addr":null}`:          defaults,
		`{"screenshot":false,"scale":4}`:      `"screenshot":false,"scale":4`,
		`{"screenshot":"False","scale":" 3"}`: `"screenshot":false,"scale":3`,
		`"{\"scale\":1.0}"`:                   `"screenshot":true,"scale":1`,
		`{"addr":0}`:                          defaults + `,"addr":0`,
		`{"addr":"0x6000"}`:                   defaults + `,"addr":24576`,
		`{"addr":"010"}`:                      defaults + `,"addr":10`,
		`{"name":1.50}`:                       defaults + `,"name":"1.50"`,
		`{"name":"a<b&c"}`:                    defaults + `,"name":"a<b&c"`,
		`{"speed":"0.5"}`:                     defaults + `,"speed":0.5`,
		`{"watch":"[\"a\", 2]"}`:              defaults + `,"watch":["a","2"]`,
		`{"watch":"max(a, b)"}`:               defaults + `,"watch":["max(a, b)"]`,
		`{"pixel":"[1,\"2\"]"}`:               defaults + `,"pixel":[1,2]`,
		`{"extra":"{\"any\":[1]}"}`:           defaults + `,"extra":{"any":[1]}`,
		`{"mouse":"{\"x\":0}"}`:               defaults + `,"mouse":{"x":0}`,
		`{"steps":[{"buttons":["left"]}]}`:    `"steps":[{"buttons":["left"],"frames":1}],` + defaults,
	} {
		if got := run(play, given); got.IsError || got.Text != "{"+want+"}" {
			t.Errorf("%s: got %s, want {%s}", given, got.Text, want)
		}
	}
}

func TestRefusedArguments(t *testing.T) {
	for given, want := range map[string]string{
		`{"step":1,"scale":9}`:            "toy_play: no such argument: step. It takes: steps, screenshot, scale, name, addr, speed, watch, pixel, extra, mouse",
		`{"steps":[{},{"frame":1}]}`:      "toy_play: no such argument: steps[1].frame. It takes: buttons, frames",
		`{"mouse":{"x":1,"a\nb":2}}`:      "toy_play: no such argument: mouse.a b. It takes: x",
		`{"scale":0}`:                     "bad arguments: scale must be an integer from 1 to 4, not 0",
		`{"scale":1.5}`:                   "bad arguments: scale must be an integer from 1 to 4, not 1.5",
		`{"scale":"big"}`:                 `bad arguments: scale must be an integer from 1 to 4, not "big"`,
		`{"addr":65536}`:                  "bad arguments: addr must be an integer from 0 to 65535, not 65536",
		`{"addr":-1}`:                     "bad arguments: addr must be an integer from 0 to 65535, not -1",
		`{"speed":"Inf"}`:                 `bad arguments: speed must be a number of at least 0, not "Inf"`,
		`{"screenshot":1}`:                "bad arguments: screenshot must be true or false, not 1",
		`{"name":[]}`:                     "bad arguments: name must be a string, not []",
		`{"watch":"[a"}`:                  `bad arguments: watch must be a list of strings, not "[a"`,
		`{"watch":[null]}`:                "bad arguments: watch[0] must be a string, not null",
		`{"pixel":[1]}`:                   "bad arguments: pixel must be a list of exactly 2 integers; it has 1",
		`{"steps":[{},{},{}]}`:            "bad arguments: steps must be a list of at most 2 objects; it has 3",
		`{"steps":[{"buttons":["up"]}]}`:  `bad arguments: steps[0].buttons[0] must be one of left, right, not "up"`,
		`{"steps":[{"frames":1e999999}]}`: "bad arguments: steps[0].frames must be an integer from 1 to 36000, not 1e999999",
		`{"mouse":{}}`:                    "bad arguments: mouse.x is required: give an integer",
		`[1]`:                             "bad arguments: the arguments must be an object, not [1]",
		`{} {}`:                           "bad arguments: they are not valid JSON",
	} {
		if got := run(play, given); !got.IsError || got.Text != want {
			t.Errorf("%s:\n got %s\nwant %s", given, got.Text, want)
		}
	}
}

type engineArgs struct {
	Cart string `json:"cart" required:"true"`
	Seed *int   `json:"seed,omitempty"`
}

func TestEngineArgumentsJoinAtRunTime(t *testing.T) {
	type bootArgs struct {
		Engine any `json:",inline"`
		pictureArgs
	}
	boot := tool.New(tool.Spec{Name: "boot"}, func(_ context.Context, _ *tool.Call, args bootArgs) (*tool.Result, error) {
		return tool.JSON(map[string]any{"cart": args.Engine.(*engineArgs).Cart, "scale": args.Scale})
	}, tool.Inline(engineArgs{}), tool.Omit("screenshot"), tool.Range("scale", 1, 8), tool.Default("scale", "8"), tool.Help("cart", "A file"))

	if got, want := run(boot, `{"cart":"a"}`).Text, `{"cart":"a","scale":8}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	schema, _ := json.Marshal(boot.Schema())
	want := `{"type":"object","properties":{"scale":{"type":"integer","description":"Zoom","default":8,"minimum":1,"maximum":8},` +
		`"cart":{"type":"string","description":"A file"},"seed":{"type":"integer"}},"required":["cart"]}`
	if string(schema) != want {
		t.Errorf("schema:\n got %s\nwant %s", schema, want)
	}
}

func TestSchemaAndReferenceReachNestedArguments(t *testing.T) {
	buttons, _ := json.Marshal(play.Schema().Properties["steps"].Items.Properties["buttons"])
	if want := `{"type":"array","items":{"type":"string","enum":["left","right"]}}`; string(buttons) != want {
		t.Errorf("got %s, want %s", buttons, want)
	}
	if page, row := play.Reference("toy_"), "| `steps[].frames` | an integer from 1 to 36000 | `1` |"; !strings.Contains(page, row) {
		t.Errorf("no row %s in:\n%s", row, page)
	}
}

func TestFaultyDeclarationsPanic(t *testing.T) {
	type badDefault struct {
		N int `json:"n" default:"9" max:"4"`
	}
	type twice struct {
		pictureArgs
		Zoom int `json:"scale"`
	}
	for want, declare := range map[string]func(){
		"the default is wrong":  func() { tool.New(tool.Spec{}, echo[badDefault]) },
		"declared twice":        func() { tool.New(tool.Spec{}, echo[twice]) },
		"needs a json tag":      func() { tool.New(tool.Spec{}, echo[struct{ N int }]) },
		"no argument steps.foo": func() { tool.New(tool.Spec{}, echo[playArgs], tool.Omit("steps.foo")) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			declare()
		}()
	}
}

func TestErrorsAndPanicsBecomeOneLine(t *testing.T) {
	for want, handler := range map[string]tool.Handler[struct{}]{
		"one two": func(context.Context, *tool.Call, struct{}) (*tool.Result, error) {
			return nil, errors.New("one\ntwo\n")
		},
		"internal error in toy_fail: oops": func(context.Context, *tool.Call, struct{}) (*tool.Result, error) { panic("oops") },
	} {
		if got := run(tool.New(tool.Spec{Name: "fail"}, handler), ""); !got.IsError || got.Text != want {
			t.Errorf("got %+v, want the error %q", got, want)
		}
	}
}

type searchArgs struct {
	Seconds int `json:"seconds"`
}

func (a searchArgs) TimeLimit() time.Duration { return time.Duration(a.Seconds) * time.Second }

func TestArgumentsMayAskForLonger(t *testing.T) {
	for seconds, want := range map[int]time.Duration{1: tool.WorkTime, 3600: time.Hour} {
		var left time.Duration
		search := tool.New(tool.Spec{}, func(ctx context.Context, _ *tool.Call, _ searchArgs) (*tool.Result, error) {
			deadline, _ := ctx.Deadline()
			left = time.Until(deadline)
			return nil, nil
		})
		announced := tool.WorkTime
		search.Run(t.Context(), &tool.Call{OnMoreTime: func(limit time.Duration) { announced = limit }}, fmt.Appendf(nil, `{"seconds":%d}`, seconds))
		if announced != want || left > want || left < want/2 {
			t.Errorf("%d s: announced %v with %v left, want %v", seconds, announced, left, want)
		}
	}
}

func TestPathStartsAtTheRoot(t *testing.T) {
	root, elsewhere := t.TempDir(), t.TempDir()
	call := &tool.Call{Root: root}
	if call.Path("a.p8") != filepath.Join(root, "a.p8") || call.Path(elsewhere) != elsewhere {
		t.Errorf("got %s and %s", call.Path("a.p8"), call.Path(elsewhere))
	}
}
