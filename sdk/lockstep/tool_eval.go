package lockstep

import (
	"context"
	"strings"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// maxCode is the most bytes of code in one edit.
const maxCode = 64 << 10

func (b *Backend) evalTool() *tool.Tool {
	type args struct {
		sdk.SessionArg
		Code string `json:"code" required:"true" doc:"Statements, or an expression. At most 64 KB."`
		pictureArgs
	}
	return declare(b.engine, tool.Spec{
		Name:        "eval",
		Description: "Run code in the GAME and keep its effects.",
		Doc: "Returns the status, with what the code returned in `values`. The code becomes an edit on the timeline. " +
			"Code that fails is refused and changes nothing. Inside a paused or failed frame, no effect is kept.",
	}, func(ctx context.Context, call *tool.Call, a args) (*tool.Result, error) {
		if strings.TrimSpace(a.Code) == "" || len(a.Code) > maxCode {
			return nil, tool.BadArguments("code must be 1 to %d bytes of text; it has %d", maxCode, len(strings.TrimSpace(a.Code)))
		}
		return b.do(ctx, call, a.SessionID, func(s *session) (*tool.Result, error) {
			editor, err := as[Editor](s.run, "run code")
			if err != nil {
				return nil, err
			}
			values, err := editor.Edit(a.Code)
			if err != nil {
				s.output.discard()
				return nil, tool.BadArguments("code fails, so nothing was changed: %v", err)
			}
			if !s.isInsideFrame() {
				s.record(span{Edit: a.Code})
			}
			s.publish()
			return s.answer(reply{pictureArgs: a.pictureArgs, extra: object{{"values", values}}})
		})
	})
}
