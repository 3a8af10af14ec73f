package cart

import (
	"fmt"
	"path/filepath"
	"sort"
	"strings"
)

// Location is a line of one of a cart's files.
type Location struct {
	File   string // relative to the cart's folder, with forward slashes
	Line   int    // from 1, as an editor shows that file; in a .p8.png, the line of its code
	Source string // that line, in UTF-8
}

// Error is an #include line that cannot be followed.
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
	file      string
	firstLine int
	lines     []string
	codeLine  int // where it starts in Cart.Code
}

func newSpan(s source, file string, codeLine int) span {
	return span{file, s.firstLine, strings.Split(strings.TrimSuffix(s.text, "\n"), "\n"), codeLine}
}

// Locate returns where a line of Code, counted from 1, came from. A line past
// the end, where an unfinished block is noticed, is taken as the last one.
func (c *Cart) Locate(line int) Location {
	if len(c.spans) == 0 {
		return Location{File: filepath.Base(c.Path), Line: 1}
	}
	after := sort.Search(len(c.spans), func(i int) bool { return c.spans[i].codeLine > line })
	span := c.spans[max(after-1, 0)]
	index := max(min(line-span.codeLine, len(span.lines)-1), 0)
	return locationOf(span.file, span.firstLine+index, span.lines[index])
}

func locationOf(file string, number int, line string) Location {
	return Location{File: file, Line: number, Source: showRawGlyphs(strings.TrimSuffix(line, "\n"))}
}
