package cart

import (
	"fmt"
	"path/filepath"
	"sort"
	"strings"
	"unicode/utf8"
)

// Location is a line of one of a cart's files.
type Location struct {
	File   string // relative to the cart's folder, with forward slashes
	Line   int    // from 1, as an editor shows that file; in a .p8.png, the line of its code
	Source string // that line in UTF-8, or the start of a long one
}

// Error is an #include line that cannot be followed, or code past a limit.
type Error struct {
	Location
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// source is consecutive lines of code, as their file spells them.
type source struct {
	text      string
	firstLine int
}

// span is a source that is part of a cart's code.
type span struct {
	source
	file     string
	ends     []int32 // of each line in the text
	codeLine int     // where it starts in Cart.Code
}

func newSpan(s source, file string, codeLine int) span {
	ends, end := make([]int32, 0, strings.Count(s.text, "\n")+1), 0
	for line := range strings.Lines(s.text) {
		end += len(line)
		ends = append(ends, int32(end))
	}
	return span{s, file, ends, codeLine}
}

func (s span) line(index int) string {
	if index == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[index-1]:s.ends[index]]
}

// Locate returns where a line of Code, counted from 1, came from. A line past
// the end, where an unfinished block is noticed, is taken as the last one.
func (c *Cart) Locate(line int) Location {
	if len(c.spans) == 0 {
		return Location{File: filepath.Base(c.Path), Line: 1}
	}
	after := sort.Search(len(c.spans), func(i int) bool { return c.spans[i].codeLine > line })
	span := c.spans[max(after-1, 0)]
	index := max(min(line-span.codeLine, len(span.ends)-1), 0)
	return locationOf(span.file, span.firstLine+index, span.line(index))
}

// WholeLine returns the line at a location, however long it is.
func (c *Cart) WholeLine(at Location) string {
	for _, span := range c.spans {
		if index := at.Line - span.firstLine; span.file == at.File && 0 <= index && index < len(span.ends) {
			return showRawGlyphs(strings.TrimSuffix(span.line(index), "\n"))
		}
	}
	return ""
}

func locationOf(file string, number int, line string) Location {
	return Location{File: file, Line: number, Source: showRawGlyphs(shorten(strings.TrimSuffix(line, "\n")))}
}

// mostQuoted is how many bytes of a line are shown. A packed cart is all one line.
const mostQuoted = 200

func shorten(text string) string {
	if len(text) <= mostQuoted {
		return text
	}
	end := mostQuoted
	for end > mostQuoted-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}
