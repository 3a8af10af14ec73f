package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Encode returns the file: a step to a line, and the checksums last, out of a reader's way.
func (r *Replay) Encode() ([]byte, error) {
	if frames := r.Frames(); frames > MaxFrames {
		return nil, fmt.Errorf("a replay holds at most %d frames, not %d; save an earlier frame", MaxFrames, frames)
	}
	var w writer
	w.value("generator", "playhead")
	format := 1
	for _, step := range r.Steps {
		format = max(format, step.format())
	}
	w.value("format", format)
	w.value("backend", r.Backend)
	if r.Sample != "" {
		w.value("sample", r.Sample)
	} else {
		w.value("path", r.Path)
	}
	var hashes, steps, expected []string
	for _, name := range slices.Sorted(maps.Keys(r.Hashes)) {
		hashes = append(hashes, w.pair(name, r.Hashes[name]))
	}
	w.block("hashes", "{}", hashes)
	w.value("seed", r.Seed)
	w.value("date", r.Date)
	if len(r.Options) > 0 {
		w.value("options", r.Options)
	}
	for _, step := range r.Steps {
		steps = append(steps, w.step(step))
	}
	w.block("steps", "[]", steps)
	if r.State != "" {
		w.value("state", r.State)
	}
	if r.Error != nil {
		w.indented("error", r.Error)
	}
	for _, e := range r.Expect {
		expected = append(expected, w.pair(e.Expression, e.Value))
	}
	w.block("expect", "{}", expected)
	w.block("pictures", "{}", pictureLines(r.Pictures))

	file := []byte("{\n  " + strings.Join(w.members, ",\n  ") + "\n}\n")
	if w.err == nil && len(file) > MaxSize {
		w.err = fmt.Errorf("a replay file holds at most %d MB; save an earlier frame", MaxSize>>20)
	}
	return file, w.err
}

// writer gathers a file's members, and keeps the first error.
type writer struct {
	members []string
	err     error
}

func (w *writer) text(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); w.err == nil {
		w.err = err
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (w *writer) pair(key string, value any) string { return w.text(key) + ": " + w.text(value) }

func (w *writer) value(key string, value any) { w.members = append(w.members, w.pair(key, value)) }

func (w *writer) indented(key string, value json.RawMessage) {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(w.text(value)), "  ", "  ") // text has reported any fault
	w.members = append(w.members, w.text(key)+": "+text.String())
}

func (w *writer) block(key, brackets string, lines []string) {
	if len(lines) > 0 {
		brackets = brackets[:1] + "\n    " + strings.Join(lines, ",\n    ") + "\n  " + brackets[1:]
	}
	w.members = append(w.members, w.text(key)+": "+brackets)
}
