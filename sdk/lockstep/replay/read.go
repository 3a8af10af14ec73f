package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Read reads a file. The error for a fault in its text is an [*Error].
func Read(path string) (*Replay, error) {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > MaxSize) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MB, as a replay is", path, MaxSize>>20)
	}
	content, err := os.ReadFile(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, content)
}

// Parse is [Read] for content that is at hand. path is only for errors.
func Parse(path string, content []byte) (*Replay, error) {
	p := parser{text: plainText(content), line: 1, replay: &Replay{lines: map[string]int{}}}
	if err := p.parse(); err != nil {
		return nil, &Error{path, p.line, err.Error()}
	}
	return p.replay, nil
}

// parser walks a file's text. When it fails, line is that of the fault.
type parser struct {
	text    []byte
	decoder *json.Decoder
	// line is the one that holds the byte at offset.
	line, offset int
	replay       *Replay
	frames       int
	// steps holds some of those that have been read, by their text. Play is mostly a few, over and over.
	steps    map[string]Step
	stepText json.RawMessage
	format   float64
}

func (p *parser) parse() error {
	// The version comes first, because a newer format may differ in anything else.
	var head struct{ Format json.Number }
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(p.text, &head)); ok {
		p.moveTo(min(int(bad.Offset), len(bytes.TrimRight(p.text, " \t\n"))) - 1)
		if err := json.NewDecoder(bytes.NewReader(p.text)).Decode(&head); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the replay is cut off here; restore the file, or save it again")
		}
		return fmt.Errorf("this is not valid JSON: %w", bad)
	}
	switch p.format, _ = head.Format.Float64(); {
	case p.format > Format:
		before, _, _ := bytes.Cut(p.text, []byte(`"format"`))
		p.moveTo(len(before))
		return fmt.Errorf("this replay has format %s, and this Playhead reads up to format %d; install a newer one", head.Format, Format)
	case p.format != 1 && p.format != 2:
		return errors.New(`this is not a replay file, which is an object with "format": 1 or 2`)
	}

	p.decoder = json.NewDecoder(bytes.NewReader(p.text))
	if err := p.object("the file", p.member); err != nil {
		return err
	}
	r := p.replay
	for _, name := range []string{"backend", "seed", "date", "steps"} {
		if r.lines[name] == 0 {
			p.line = 1
			return fmt.Errorf("the replay has no %q", name)
		}
	}
	if (r.Path == "") == (r.Sample == "") {
		p.line = r.Line("path")
		return errors.New(`a replay names its game with one of "path" and "sample"`)
	}
	return nil
}

func (p *parser) member(name string) error {
	r := p.replay
	r.lines[name] = p.line
	switch name {
	case "generator", "format":
		return p.value(name, "any value", new(json.RawMessage))
	case "backend":
		return p.value(name, "a string", &r.Backend)
	case "path":
		return p.value(name, "a string", &r.Path)
	case "sample":
		return p.value(name, "a string", &r.Sample)
	case "hashes":
		return p.value(name, "an object of strings", &r.Hashes)
	case "seed":
		return p.value(name, "an integer of 32 bits", &r.Seed)
	case "date":
		return p.value(name, `a time such as "2026-01-31T12:00:00Z"`, &r.Date)
	case "options":
		return p.value(name, "an object", &r.Options)
	case "steps":
		r.Steps, p.steps = make([]Step, 0, min(bytes.Count(p.text, []byte("{")), MaxFrames)), map[string]Step{}
		return p.each(name, '[', "a list", p.step)
	case "state":
		err := p.value(name, "a string", &r.State)
		if err == nil && !slices.Contains([]string{"ready", "ended", "error"}, r.State) {
			err = fmt.Errorf("state must be ready, ended or error, not %.40q", r.State)
		}
		return err
	case "error":
		return p.value(name, "an object", &r.Error)
	case "expect":
		return p.object(name, p.expectation)
	case "pictures":
		return p.pictures()
	}
	return fmt.Errorf("a replay has no member %.40q; it takes backend, path, sample, hashes, seed, date, options, steps, state, error, expect and pictures", name)
}

func (p *parser) expectation(expression string) error {
	if len(p.replay.Expect) == MaxExpected {
		return fmt.Errorf("expect has at most %d expressions", MaxExpected)
	}
	e := Expectation{Expression: expression, Line: p.line}
	err := p.decoder.Decode(&e.Value)
	p.replay.Expect = append(p.replay.Expect, e)
	return err
}

func (p *parser) value(name, kind string, into any) error {
	var text json.RawMessage
	if p.decoder.Decode(&text) != nil || string(text) == "null" || json.Unmarshal(text, into) != nil {
		return fmt.Errorf("%s must be %s, not %.40s", name, kind, strings.Join(strings.Fields(string(text)), " "))
	}
	return nil
}

// object lets read take the value of each member.
func (p *parser) object(name string, read func(key string) error) error {
	seen := map[string]bool{}
	return p.each(name, '{', "an object", func() error {
		token, _ := p.decoder.Token() // the text is valid JSON
		key, _ := token.(string)
		if seen[key] {
			return fmt.Errorf("%s has %.40q twice; keep one", name, key)
		}
		seen[key] = true
		return read(key)
	})
}

// each lets read take the items of a list or an object, with the line set to each one's.
func (p *parser) each(name string, opening json.Delim, kind string, read func() error) error {
	if token, _ := p.decoder.Token(); token != opening {
		return fmt.Errorf("%s must be %s", name, kind)
	}
	for p.decoder.More() {
		rest := bytes.TrimLeft(p.text[p.decoder.InputOffset():], ", \t\n")
		p.moveTo(len(p.text) - len(rest))
		if err := read(); err != nil {
			return err
		}
	}
	_, err := p.decoder.Token()
	return err
}

func (p *parser) moveTo(offset int) {
	if offset > p.offset {
		p.line += bytes.Count(p.text[p.offset:offset], []byte("\n"))
		p.offset = offset
	}
}
