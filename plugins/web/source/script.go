package source

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"

	"github.com/playhead-dev/playhead/plugins/web/site"
	"github.com/playhead-dev/playhead/sdk/game"
)

// Script is one that the browser has parsed. It is for one goroutine at a time.
type Script struct {
	// These are as in the protocol's Debugger.scriptParsed. A script from eval has no URL.
	ScriptID, URL, SourceMapURL     string
	StartLine, StartColumn, EndLine int
	IsModule                        bool

	set *Set
	// The rest is filled in when it is first needed.
	isRead bool
	text   string
	// lineStarts count bytes, and lineUnits UTF-16 units.
	lineStarts, lineUnits []int
	sourceMap             *sourceMap
	originals             []original
}

// original is one of a map's sources.
type original struct {
	file      string
	isLibrary bool
	lines     []string
}

// Place is a line as its author knows it.
type Place struct {
	game.Line
	IsLibrary bool
}

func (s *Script) read() {
	if s.isRead {
		return
	}
	s.isRead, s.text, s.lineStarts = true, s.set.TextOf(s.ScriptID), []int{0}
	for i := range len(s.text) {
		if s.text[i] == '\n' || s.text[i] == '\r' && !strings.HasPrefix(s.text[i+1:], "\n") {
			s.lineStarts = append(s.lineStarts, i+1)
		}
	}
	base, err := url.Parse(cmp.Or(s.URL, s.set.Origin))
	if err != nil || s.SourceMapURL == "" || site.IsLibrary(s.set.Origin, s.URL) {
		return
	}
	var text []byte
	if kind, data, isInline := strings.Cut(s.SourceMapURL, ","); isInline && strings.HasPrefix(kind, "data:") {
		text, _ = base64.StdEncoding.DecodeString(data) // a broken map is none
	} else if base, err = base.Parse(s.SourceMapURL); err == nil {
		text = s.set.Read(base.String())
	}
	if s.sourceMap = parseMap(text); s.sourceMap != nil {
		s.readOriginals(base)
	}
}

// bundlersPrefix is what webpack and others put before a path from the project's folder.
var bundlersPrefix = regexp.MustCompile(`^\w+://[^/]*/(\./)?|^(\.\./)+`)

func (s *Script) readOriginals(base *url.URL) {
	for i, name := range s.sourceMap.Sources {
		address := base.ResolveReference(&url.URL{Path: path.Join(s.sourceMap.SourceRoot, name)}).String()
		if strings.Contains(name, "://") {
			address = s.set.Origin + "/" + bundlersPrefix.ReplaceAllString(name, "")
		}
		o := original{file: s.set.fileOf(address), isLibrary: site.IsLibrary(s.set.Origin, address)}
		if i < len(s.sourceMap.SourcesContent) && s.sourceMap.SourcesContent[i] != "" {
			o.lines = strings.Split(s.sourceMap.SourcesContent[i], "\n")
		} else if !o.isLibrary {
			o.lines = strings.Split(string(s.set.Read(address)), "\n")
		}
		s.originals = append(s.originals, o)
	}
}

// Text returns the script as it runs.
func (s *Script) Text() string {
	s.read()
	return s.text
}

// HasMap reports whether it was compiled from other text.
func (s *Script) HasMap() bool {
	s.read()
	return s.sourceMap != nil
}

// IsBundle reports whether it was made of several files.
func (s *Script) IsBundle() bool {
	s.read()
	return len(s.originals) > 1
}

// File returns the name of its file or, if it was made of one, of that.
func (s *Script) File() string {
	if s.read(); len(s.originals) == 1 {
		return s.originals[0].file
	}
	return s.set.fileOf(s.URL)
}

// inner returns a point of the document that the script is in as one of its own text, and outer does the reverse.
func (s *Script) inner(p Point) Point {
	if p.Line -= s.StartLine; p.Line == 0 {
		p.Column -= s.StartColumn
	}
	return p
}

func (s *Script) outer(p Point) Point {
	if p.Line == 0 {
		p.Column += s.StartColumn
	}
	p.Line += s.StartLine
	return p
}

func (s *Script) line(number int) string {
	if number < 0 || number >= len(s.lineStarts) {
		return ""
	} else if number+1 == len(s.lineStarts) {
		return s.text[s.lineStarts[number]:]
	}
	return s.text[s.lineStarts[number]:s.lineStarts[number+1]]
}

// PointAt returns the point of a byte of the text.
func (s *Script) PointAt(offset int) Point {
	s.read()
	line, isStart := slices.BinarySearch(s.lineStarts, offset)
	if !isStart {
		line--
	}
	column := 0
	for _, r := range s.text[s.lineStarts[line]:offset] {
		column += utf16.RuneLen(r)
	}
	return s.outer(Point{line, column})
}

// UnitOf returns how many UTF-16 units of the text are before a point.
func (s *Script) UnitOf(p Point) int {
	starts, p := s.unitStarts(), s.inner(p)
	return starts[min(max(p.Line, 0), len(starts)-1)] + p.Column
}

// PointOfUnit is the reverse of [Script.UnitOf].
func (s *Script) PointOfUnit(unit int) Point {
	starts := s.unitStarts()
	line, isStart := slices.BinarySearch(starts, unit)
	if !isStart {
		line--
	}
	return s.outer(Point{line, unit - starts[line]})
}

func (s *Script) unitStarts() []int {
	if s.read(); s.lineUnits == nil {
		s.lineUnits = make([]int, len(s.lineStarts)+1)
		for i := range s.lineStarts {
			s.lineUnits[i+1] = s.lineUnits[i] + len(utf16.Encode([]rune(s.line(i))))
		}
	}
	return s.lineUnits
}

// byteAt returns the offset in a line of one of its columns.
func byteAt(line string, column int) int {
	for offset, r := range line {
		if column <= 0 {
			return offset
		}
		column -= utf16.RuneLen(r)
	}
	return len(line)
}

// excerpt returns a line or, if it is long, the part around a column.
func excerpt(line string, column int) string {
	const most, before = 200, 60
	if len(strings.TrimSpace(line)) > most {
		start := max(byteAt(line, column)-before, 0)
		line = "…" + strings.ToValidUTF8(line[start:min(start+most-before, len(line))], "") + "…"
	}
	return strings.TrimSpace(site.AsWritten(line))
}

// PlaceOf returns the line that a point came from.
func (s *Script) PlaceOf(p Point) Place {
	s.read()
	inner := s.inner(p)
	if s.sourceMap == nil {
		line := s.line(inner.Line)
		isOurs := strings.HasPrefix(line, site.Appended)
		return Place{game.Line{File: s.set.fileOf(s.URL), Line: p.Line + 1, Source: excerpt(line, inner.Column)}, isOurs || site.IsLibrary(s.set.Origin, s.URL)}
	}
	m, ok := s.sourceMap.at(inner)
	if !ok { // what the compiler added
		return Place{game.Line{File: s.set.fileOf(s.URL), Line: p.Line + 1}, true}
	}
	o := s.originals[m.source]
	place := Place{game.Line{File: o.file, Line: m.original.Line + 1}, o.isLibrary}
	if m.original.Line < len(o.lines) {
		place.Source = excerpt(o.lines[m.original.Line], m.original.Column)
	}
	return place
}

// OwnText returns the stretch of the text that has the game's own code, and where that starts. Of a large
// script that has no map it is the end, where a bundler puts it.
func (s *Script) OwnText() (text string, start int) {
	const most = 400 << 10
	s.read()
	start, end := site.Written(s.text)
	if s.IsBundle() {
		isOwn := func(m mapping) bool { return m.source >= 0 && !s.originals[m.source].isLibrary }
		first := slices.IndexFunc(s.sourceMap.all, isOwn)
		if first < 0 {
			return "", 0
		}
		p := s.sourceMap.all[first].Point
		start = min(s.lineStarts[min(p.Line, len(s.lineStarts)-1)]+byteAt(s.line(p.Line), p.Column), end)
	}
	for start = max(start, end-most); start < end && !utf8.RuneStart(s.text[start]); {
		start++
	}
	return s.text[start:end], start
}

// Statements returns the first point of each of the game's own lines that has code. Where a map may lead to
// other lines, so does each statement.
func (s *Script) Statements() (points []Point) {
	text, start := s.OwnText()
	at, last, lastLine, before := s.inner(s.PointAt(start)), 0, -1, js.SemicolonToken
	for offset, token := range site.Tokens(text) {
		for _, r := range text[last:offset] {
			if at.Column += utf16.RuneLen(r); r == '\n' {
				at = Point{Line: at.Line + 1}
			}
		}
		isFirst := at.Line != lastLine || s.sourceMap != nil && slices.Contains(statementEnds, before)
		if last, before = offset, token; isFirst && !slices.Contains(closers, token) {
			points, lastLine = append(points, s.outer(at)), at.Line
		}
	}
	return points
}

var (
	statementEnds = []js.TokenType{js.SemicolonToken, js.OpenBraceToken, js.CloseBraceToken, js.CommaToken}
	closers       = []js.TokenType{js.CloseBraceToken, js.CloseParenToken, js.CloseBracketToken, js.SemicolonToken, js.CommaToken, js.ElseToken, js.OpenBraceToken}
)

var leadingWord = regexp.MustCompile(`^[\w$]+`)

// SourceNames returns what the names between two points were called in the source. A name that stood for
// several there has none.
func (s *Script) SourceNames(from, to Point) map[string]string {
	names := map[string]string{}
	if s.read(); s.sourceMap == nil {
		return names
	}
	m := s.sourceMap
	last, rest := Point{Line: -1}, ""
	for _, its := range m.all[m.from(s.inner(from)):max(m.from(s.inner(to)), m.from(s.inner(from)))] {
		if its.Line != last.Line {
			last, rest = Point{Line: its.Line}, s.line(its.Line)
		}
		skipped := byteAt(rest, its.Column-last.Column)
		isField := skipped > 0 && rest[skipped-1] == '.'
		last, rest = its.Point, rest[skipped:]
		if word := leadingWord.FindString(rest[:min(len(rest), 100)]); its.name >= 0 && word != "" && !isField {
			if known, ok := names[word]; ok && known != m.Names[its.name] {
				names[word] = ""
			} else {
				names[word] = m.Names[its.name]
			}
		}
	}
	return names
}

// Spellings returns the names under which one of the source's may stand in the text, itself first.
func (s *Script) Spellings(name string) []string {
	spellings := []string{name}
	for _, p := range s.Mentions(name) {
		p = s.inner(p)
		line := s.line(p.Line)
		if word := leadingWord.FindString(line[byteAt(line, p.Column):]); word != "" && !slices.Contains(spellings, word) {
			spellings = append(spellings, word)
		}
	}
	return spellings
}

// Mentions returns the points that the map gives a name.
func (s *Script) Mentions(name string) (points []Point) {
	if s.read(); s.sourceMap == nil {
		return nil
	}
	for _, m := range s.sourceMap.all {
		if m.name >= 0 && s.sourceMap.Names[m.name] == name && m.source >= 0 && !s.originals[m.source].isLibrary {
			points = append(points, s.outer(m.Point))
		}
	}
	return points
}

// Files returns the names of the files that its own code came from.
func (s *Script) Files() (files []string) {
	if s.read(); s.sourceMap == nil {
		return []string{s.File()}
	}
	for _, o := range s.originals {
		if !o.isLibrary {
			files = append(files, o.file)
		}
	}
	return files
}
