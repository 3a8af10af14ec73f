package viewer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// mostCallReports holds 2,000 calls, as each is reported when it begins and when it answers.
	mostCallReports = 4000
	mostFailures    = 250
	mostLogLines    = 5000
	// mostHistoryBytes bounds the text of each history, which keeps fewer items when they are long.
	mostHistoryBytes = 8 << 20
	mostFrameTimes   = 240
	// mostText is the bytes kept of a log line, of a call's arguments and of its result.
	mostText = 8000

	hiddenToken = "(hidden)"
)

// history keeps the latest of a series of items.
type history[T interface{ size() int }] struct {
	most  int
	items []T
	// count is how many there have ever been, and bytes the size of those that are kept.
	count, bytes int
}

func (h *history[T]) add(item T) {
	h.items, h.count, h.bytes = append(h.items, item), h.count+1, h.bytes+item.size()
	for len(h.items) > h.most || h.bytes > mostHistoryBytes {
		h.bytes -= h.items[0].size()
		clear(h.items[:1])
		h.items = h.items[1:]
	}
}

// since returns the items that follow the first seen, as far as they are kept.
func (h *history[T]) since(seen int) (items []T, missed int) {
	kept := min(h.count-seen, len(h.items))
	return slices.Clone(h.items[len(h.items)-kept:]), h.count - seen - kept
}

type logLine struct {
	Session string `json:"session"`
	Time    int64  `json:"time"` // in Unix milliseconds
	Text    string `json:"text"`
}

func (l logLine) size() int { return len(l.Text) }

type call struct {
	Number    int    `json:"number"`
	Name      string `json:"name"`
	Session   string `json:"session"`
	Time      int64  `json:"time"`
	Arguments string `json:"arguments"`
	// Outcome is "running", "ok" or "error".
	Outcome  string  `json:"outcome"`
	Result   string  `json:"result"`
	Pictures int     `json:"pictures"`
	Millis   float64 `json:"ms"`
}

func (c call) size() int { return len(c.Arguments) + len(c.Result) }

func newCall(report tool.Report, token string) call {
	c := call{
		Number: report.Number, Name: report.Name, Session: excerpt(report.Session, token), Time: report.Began.UnixMilli(),
		Arguments: excerpt(report.Arguments, token), Outcome: "running",
	}
	if result := report.Result; result != nil {
		c.Outcome, c.Result, c.Pictures, c.Millis = "ok", excerpt(result.Text, token), len(result.Images), report.Took.Seconds()*1000
		if result.IsError {
			c.Outcome = "error"
		}
	}
	return c
}

// excerpt cuts a long text. The token goes first, or the cut could leave most of it.
func excerpt(text, token string) string {
	text = strings.ReplaceAll(text, token, hiddenToken)
	if len(text) <= mostText {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:mostText], ""), len(text)-mostText)
}
