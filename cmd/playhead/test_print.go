package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"unicode"
)

// outcomePrinter prints each outcome as it comes. On a terminal, a last line tells how far the run is.
// It is safe for concurrent use.
type outcomePrinter struct {
	*meter
	done  atomic.Int32
	total int
}

func newOutcomePrinter(out *os.File, total int) *outcomePrinter {
	p := &outcomePrinter{meter: newMeter(out, "test"), total: total}
	p.count(0)
	return p
}

func (p *outcomePrinter) count(more int32) {
	p.set(0, 0, fmt.Sprintf("%d of %d replays", p.done.Add(more), p.total))
}

func (p *outcomePrinter) print(o *outcome) {
	p.count(1)
	p.aside(func() {
		fmt.Fprintf(p.out, "%-7s %s", o.word(), printable(o.path))
		if o.problem == nil {
			fmt.Fprintf(p.out, "  %d frames, %.2fs", o.Frames, o.took.Seconds())
		}
		fmt.Fprintln(p.out)
		for line := range strings.Lines(o.details()) {
			fmt.Fprint(p.out, "    ", line)
		}
	})
}

func (o *outcome) word() string {
	switch {
	case o.problem != nil:
		return "ERROR"
	case o.failed():
		return "FAIL"
	case o.Updated:
		return "updated"
	case len(o.Rerouted) > 0:
		return "rerouted"
	default:
		return "ok"
	}
}

// details returns whole lines that say what went wrong, if anything did.
func (o *outcome) details() string {
	var text strings.Builder
	if o.problem != nil {
		fmt.Fprintln(&text, o.problem)
	}
	for _, r := range o.Rerouted {
		how := "a small change"
		if r.FramesTried > 0 {
			how = fmt.Sprintf("a search of %d frames", r.FramesTried)
		}
		fmt.Fprintf(&text, "%s:%d: %s: %s; after %s it holds at frame %d\n", o.path, r.Line, r.Goal, r.Why, how, r.Frame)
	}
	for _, d := range o.Differences {
		fmt.Fprintf(&text, "%s:%d: frame %d: %s: want %s, got %s\n", o.path, d.Line, d.Frame, d.What, d.Want, d.Got)
		for line := range strings.Lines(d.Error) {
			fmt.Fprintln(&text, " ", strings.TrimSuffix(line, "\n"))
		}
	}
	for _, d := range o.Accepted {
		fmt.Fprintf(&text, "%s:%d: accepted %s: was %s, now %s\n", o.path, d.Line, d.What, d.Want, d.Got)
	}
	if o.failed() && o.Updated {
		fmt.Fprintln(&text, "its pictures and hashes were updated; to change what it expects too, add --accept")
	}
	for _, line := range o.Log {
		fmt.Fprintln(&text, "log:", line)
	}
	if o.failed() && len(o.ChangedFiles) > 0 {
		fmt.Fprintln(&text, "changed since it was saved:", strings.Join(o.ChangedFiles, ", "))
	}
	if o.Picture != "" {
		fmt.Fprintln(&text, "picture:", fromHere(o.Picture))
	} else if o.Unwritten != "" {
		fmt.Fprintln(&text, "no picture:", o.Unwritten)
	}
	return printable(text.String())
}

// printable keeps a game's own text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

type tally struct{ passed, rerouted, updated, failed, notRun int }

func tallyOf(outcomes []outcome) (t tally) {
	for _, o := range outcomes {
		switch {
		case o.problem != nil:
			t.notRun++
		case o.failed():
			t.failed++
		case o.Updated:
			t.updated++
		case len(o.Rerouted) > 0:
			t.rerouted++
		default:
			t.passed++
		}
	}
	return t
}

func (t tally) String() string {
	text := fmt.Sprint(t.passed, " passed")
	for _, part := range []struct {
		count int
		words string
	}{{t.rerouted, "rerouted"}, {t.updated, "updated"}, {t.failed, "failed"}, {t.notRun, "could not run"}} {
		if part.count > 0 {
			text += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return text
}
