package cart

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// place is where a file lies, as seen from a cart's folder. It decides how plain it must be that the
// file belongs to a game: whatever a cart reads, it can print.
type place struct {
	extension string
	// up counts the folders that the way there climbs.
	up int
	// isOwn means in the cart's folder or below it.
	isOwn    bool
	isHidden bool
}

// mostUpForData is how far a file of values alone may be, as in ../../lib/levels.lua.
const mostUpForData = 2

var (
	luaExtensions  = []string{".lua", ".p8l", ".p8lua"}
	cartExtensions = []string{".p8", ".p8.png", ".p8.rom"}
)

const moveIt = "if it is the game's code, make it a .lua file in the cart's folder"

var (
	errHidden     = errors.New("a cart reads no hidden file, nor any in a hidden folder; " + moveIt)
	errOutside    = errors.New("outside its own folder a cart reads only carts and .lua files; " + moveIt)
	errNotLua     = errors.New("it is neither a cart nor whole Lua by itself")
	errSettings   = errors.New("it looks like a file of settings or secrets; " + moveIt)
	errNoFunction = errors.New("it defines no function, so it may not be a game's; " + moveIt)
)

// placeOf takes two absolute paths.
func placeOf(folder, path string) place {
	at := place{extension: extension(path)}
	way, err := filepath.Rel(folder, path)
	if err != nil { // on another drive
		way, at.up = path, mostUpForData+1
	}
	steps := strings.Split(way, string(filepath.Separator))
	for _, step := range steps {
		if step == ".." {
			at.up++
		} else if step != "." && strings.HasPrefix(step, ".") {
			at.isHidden = true
		}
	}
	at.isOwn = at.up == 0 && (len(steps) == 1 || !holdsEverything(folder))
	return at
}

// holdsEverything reports whether a folder is one where a cart lands among unrelated projects.
func holdsEverything(folder string) bool {
	common := []string{os.TempDir()}
	if home, err := os.UserHomeDir(); err == nil {
		common = append(common, home, filepath.Dir(home))
		for _, name := range []string{"Desktop", "Documents", "Downloads"} {
			common = append(common, filepath.Join(home, name))
		}
	}
	info, err := os.Stat(folder)
	return filepath.Dir(folder) == folder || err == nil && slices.ContainsFunc(common, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(info, other)
	})
}

func (p place) isNamedLua() bool  { return slices.Contains(luaExtensions, p.extension) }
func (p place) isNamedCart() bool { return slices.Contains(cartExtensions, p.extension) }

func (p place) checkName() error {
	switch {
	case p.isHidden:
		return errHidden
	case !p.isOwn && !p.isNamedLua() && !p.isNamedCart():
		return errOutside
	}
	return nil
}

func (p place) checkContent(data []byte) error {
	isBinaryCart := p.isNamedCart() && bytes.HasPrefix(data, []byte(pngSignature)) || p.extension == ".p8.rom" && len(data) == imageSize
	if isBinaryCart || p.isOwn && p.isNamedLua() {
		return nil
	}
	if _, err := decode(p.extension, data); err == nil {
		return nil
	}
	text, err := decodeText(data)
	if err != nil {
		return err
	}
	text = nestedInclude.ReplaceAllString(text, "")
	if _, err := syntax.Parse(syntax.Source{Text: FromUTF8(text)}); err != nil {
		bad, _ := errors.AsType[*syntax.Error](err)
		return fmt.Errorf("%w (see its line %d, which is not shown); %s", errNotLua, bad.Line, moveIt)
	}
	mayBeData := p.up <= mostUpForData && (p.isNamedLua() || p.extension == ".p8" || p.extension == ".txt")
	switch {
	case credential.MatchString(text):
		return errSettings
	case definition.MatchString(text):
		return nil
	case isEnvironment(text):
		return errSettings
	case !mayBeData:
		return errNoFunction
	}
	return nil
}

var (
	nestedInclude = regexp.MustCompile(`(?mi)^[ \t]*#include[ \t].*`)
	definition    = regexp.MustCompile(`\bfunction\b[^\n(]*\(`)

	secretName = `(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret|license)_?key)`
	credential = regexp.MustCompile(`(?i)` + secretName + `["'\]]*\s*=\s*(?:["']|\[=*\[)[^\s"']{6}`)

	// Lines such as A=b are Lua, and are also how environment files, INI files and notes keep secrets.
	setting = regexp.MustCompile(`^(\w+)\s*=\s*(.*)$`)
	secret  = regexp.MustCompile(`(?i)` + secretName + `|(?:^|_)(?:key|pass|pin|pwd?)\d*$`)
	word    = regexp.MustCompile(`^\w*[A-Za-z][\w.+/-]*$`)
	literal = regexp.MustCompile(`^(?:true|false|nil|0x[\da-f.]+|0b[01.]+|\w+[+/-][\d.]+)$`)
)

// isEnvironment reports whether Lua with no function has a line that no game's data would: a bare
// word that it gives no meaning to, text under a name in capitals, or a secret by name.
func isEnvironment(text string) bool {
	defined, depth := map[string]bool{}, 0
	for line := range strings.Lines(text) {
		if match := setting.FindStringSubmatch(strings.TrimSpace(line)); match != nil && depth == 0 {
			name, value := match[1], match[2]
			isWord := word.MatchString(value) && !literal.MatchString(value) && !defined[firstName.FindString(value)]
			isText := strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'")
			if isWord || isText && name == strings.ToUpper(name) || secret.MatchString(name) && (isText || len(value) >= 4 && isDigits(value)) {
				return true
			}
			defined[name] = true
		}
		depth += strings.Count(line, "{") - strings.Count(line, "}")
	}
	return false
}

var firstName = regexp.MustCompile(`^\w+`)

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
