// Plugin is the backend "test". It has the tools that MCP's conformance suite calls by name, so that
// the suite's calls go through the whole of the host.
package main

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func declare(name string, answer func(*tool.Call) (*tool.Result, error)) *tool.Tool {
	return tool.New(tool.Spec{Name: name, Description: "For the conformance suite.", ReadOnly: true},
		func(_ context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) { return answer(call) })
}

func main() {
	done := map[string]bool{"done": true}
	sdk.Serve(&sdk.Backend{Name: "test", Tools: []*tool.Tool{
		declare("simple_text", func(*tool.Call) (*tool.Result, error) { return tool.JSON(done) }),
		declare("image_content", func(*tool.Call) (*tool.Result, error) { return tool.JSON(done, image.NewGray(image.Rect(0, 0, 1, 1))) }),
		declare("error_handling", func(*tool.Call) (*tool.Result, error) { return nil, errors.New("this tool always fails") }),
		declare("tool_with_progress", func(call *tool.Call) (*tool.Result, error) {
			for _, percent := range []float64{0, 50, 100} {
				time.Sleep(300 * time.Millisecond) // reports that come in a rush are thinned
				call.Progress(percent, 100, "")
			}
			time.Sleep(300 * time.Millisecond)
			return tool.JSON(done)
		}),
	}})
}
