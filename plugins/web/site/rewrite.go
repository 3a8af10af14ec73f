package site

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
)

// A game's scripts are changed in two ways, neither of which moves a line. A module gets a door: an object
// through which expressions see its variables. And each import() goes through the page's script, so that it
// lands on a frame.
const (
	// Appended starts a line that was added to the end of a script.
	Appended = ";/*playhead*/"
	// importer is as long as the keyword that it replaces.
	importer       = "$mport"
	importerSource = "function " + importer + "(s,o){return globalThis.__playhead.importInTurn(()=>import(s,o))}"
)

var (
	// Door finds the key of a module's door.
	Door  = regexp.MustCompile(`globalThis\.__playhead\?\.noteModule\("(\w+)",[^;]*;`)
	added = regexp.MustCompile(Door.String() + "|" + regexp.QuoteMeta(importerSource) + "|" + regexp.QuoteMeta(Appended))

	libraryFolder = regexp.MustCompile(`(^|/)(node_modules|bower_components|vendors?|third[-_]?party|@vite|@id|@react-refresh|webpack)(/|$)`)
	libraryFile   = regexp.MustCompile(`(?i)^(phaser|three|pixi|babylon|matter|p5|kaboom|kaplay|howler|jquery|kontra|littlejs|cannon|excalibur|melonjs|` +
		`playcanvas|planck|aframe|createjs|easeljs|gsap|react|react-dom|vue|lodash|underscore)([-.](min|module|esm|es|core|global|webgpu|legacy|arcade-physics|production|v?\d+))*\.m?js$`)
)

// IsLibrary reports whether a script at an address is other people's, for a game at an origin.
func IsLibrary(origin, address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") {
		return false
	}
	return !strings.HasPrefix(address, origin+"/") || libraryFolder.MatchString(parsed.Path) || libraryFile.MatchString(path.Base(parsed.Path))
}

// Written returns the stretch of a script that is its author's.
func Written(script string) (start, end int) {
	if end = strings.LastIndex(script, "\n"+Appended); end < 0 {
		end = len(script)
	}
	if strings.HasPrefix(script, "globalThis.__playhead") {
		start = min(len(Door.FindString(script)), end)
	}
	return start, end
}

// AsWritten returns a line of a script without what was changed in it.
func AsWritten(line string) string {
	return strings.ReplaceAll(added.ReplaceAllString(line, ""), importer+"(", "import(")
}

func (s *Site) rewrite(request Request, body []byte) []byte {
	if bytes.IndexByte(body[:min(len(body), 16)], 0) >= 0 { // UTF-16, or no text at all
		return body
	}
	switch request.Kind {
	case "Document":
		return s.rewritePage(request.URL, body)
	case "Script":
		if _, isChecked := s.checked.Load(request.URL); isChecked || strings.HasSuffix(request.URL, ".json") && !s.IsServed() {
			return body
		}
		body, extra := withImporter(body)
		// A browser says where it comes from when it asks for a module.
		if request.Headers["Origin"] != "" && !IsLibrary(s.Origin, request.URL) {
			extra += doorOf(body, crc32.ChecksumIEEE([]byte(request.URL)))
		}
		if extra != "" {
			return fmt.Appendf(bytes.Clone(body), "\n%s%s", Appended, extra)
		}
		return body
	}
	return body
}

// withImporter returns a script with its dynamic imports renamed, and the function that they then need.
func withImporter(script []byte) (_ []byte, function string) {
	if !bytes.Contains(script, []byte("import(")) && !bytes.Contains(script, []byte("import (")) {
		return script, ""
	}
	changed, before := bytes.Clone(script), js.SemicolonToken
	// open has, for each bracket, where the import before it is, or -1. An import that a block follows is a method.
	var open []int
	lastImport, closed := -1, -1
	for offset, token := range Tokens(string(script) + "\n;") {
		if closed >= 0 && token != js.OpenBraceToken {
			copy(changed[closed:], importer)
			function = importerSource
		}
		if closed = -1; token == js.OpenParenToken {
			open = append(open, lastImport)
		} else if token == js.CloseParenToken && len(open) > 0 {
			closed, open = open[len(open)-1], open[:len(open)-1]
		}
		if lastImport = -1; token == js.ImportToken && before != js.DotToken && before != js.OptChainToken {
			lastImport = offset
		}
		before = token
	}
	return changed, function
}

var (
	asyncAttribute = regexp.MustCompile(`(?i)(\s)async([\s>=/])`)
	// strictness has its effect only at the very start of a script.
	strictness = regexp.MustCompile(`^\s*(['"]use strict['"])`)
)

// rewritePage changes a page's inline scripts, and has those that would run as they arrive run in order.
func (s *Site) rewritePage(address string, body []byte) (out []byte) {
	const noScript = "none"
	kind := noScript
	for tokens := html.NewTokenizer(bytes.NewReader(body)); ; {
		next := tokens.Next()
		raw := bytes.Clone(tokens.Raw())
		switch {
		case next == html.ErrorToken:
			return append(out, raw...)
		case next == html.TextToken && kind == "module":
			script, function := withImporter(raw)
			raw = fmt.Appendf(nil, "%s%s%s", doorOf(script, crc32.ChecksumIEEE(out)), function, script)
		case next == html.TextToken && (kind == "" || strings.HasSuffix(kind, "javascript")):
			if script, function := withImporter(raw); function != "" {
				raw = fmt.Appendf(nil, "%s;%s%s", bytes.TrimSpace(strictness.Find(script)), function, script)
			}
		}
		if kind = noScript; next == html.StartTagToken {
			tag := tokens.Token()
			attributes := map[string]string{}
			for _, attribute := range tag.Attr {
				attributes[attribute.Key] = attribute.Val
			}
			if base, err := url.Parse(address); err == nil && attributes["integrity"] != "" {
				if file, err := base.Parse(attributes["src"] + attributes["href"]); err == nil {
					s.checked.Store(file.String(), true)
				}
			}
			if tag.Data == "script" {
				kind, raw = strings.ToLower(attributes["type"]), asyncAttribute.ReplaceAll(raw, []byte("${1}defer$2"))
			}
		}
		out = append(out, raw...)
	}
}

// doorOf returns the door of a module. One that is too large to be anything but a bundle gets none.
func doorOf(module []byte, key uint32) string {
	const largest = 1 << 20
	if len(module) > largest {
		return ""
	}
	tree, err := js.Parse(parse.NewInputString(string(module)), js.Options{})
	if err != nil {
		return ""
	}
	var accessors []byte
	for _, variable := range tree.Declared {
		if !bytes.HasPrefix(variable.Data, []byte("__")) { // as a dev server adds
			accessors = fmt.Appendf(accessors, "get %s(){return %[1]s},set %[1]s($$$){%[1]s=$$$},", variable.Data)
		}
	}
	return fmt.Sprintf(`globalThis.__playhead?.noteModule("%08x",{%s});`, key, accessors)
}
