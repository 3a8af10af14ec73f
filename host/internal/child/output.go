package child

import (
	"bytes"
	"io"
	"strings"
)

// maxLine is how much of one line of output is ever kept.
const maxLine = 500

// firstLine parts the handshake from what follows. go-plugin stops reading at
// a long line, which would block the plugin, so it is shown nothing more.
type firstLine struct {
	line io.WriteCloser
	rest io.Writer
	text []byte
	done bool
}

func (w *firstLine) Write(data []byte) (int, error) {
	rest := data
	if !w.done {
		var line []byte
		line, rest, w.done = bytes.Cut(data, []byte("\n"))
		line = line[:min(len(line), maxLine-len(w.text))]
		w.text = append(w.text, line...)
		_, _ = w.line.Write(line)
		if w.done = w.done || len(w.text) == maxLine; w.done {
			_ = w.line.Close()
		}
	}
	_, _ = w.rest.Write(rest) // a broken log must not break the plugin
	return len(data), nil
}

// lastWords passes output on, and remembers what would explain an exit.
type lastWords struct {
	log      io.Writer
	line     []byte // so far
	previous string
	fatal    string // the first line of a Go panic
}

func (w *lastWords) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		w.line = append(w.line, part[:min(len(part), maxLine-len(w.line))]...)
		if part[len(part)-1] != '\n' {
			break
		}
		w.previous, w.line = w.last(), w.line[:0]
		if w.fatal == "" && (strings.HasPrefix(w.previous, "panic: ") || strings.HasPrefix(w.previous, "fatal error: ")) {
			w.fatal = w.previous
		}
	}
	_, _ = w.log.Write(data) // a broken log must not break the plugin
	return len(data), nil
}

// last is the last line that was not blank.
func (w *lastWords) last() string {
	if line := bytes.TrimSpace(w.line); len(line) > 0 {
		return string(line)
	}
	return w.previous
}
