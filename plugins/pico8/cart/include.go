package cart

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Limits on one cart's includes. A file counts each time that it is included.
const (
	maxIncludes     = 1000
	maxIncludedSize = 8 << 20
)

// maxTokens bounds the memory that compiling takes. It is about sixty times what PICO-8 allows.
const maxTokens = 500_000

// maxName is longer than any system's longest path of ordinary use.
const maxName = 1024

const tabSeparator = "-->8"

var (
	includeLine = regexp.MustCompile(`^[ \t]*(?i:#include)[ \t]+(\S.*?)\s*$`)
	tabSuffix   = regexp.MustCompile(`^(.+):([0-9a-fA-F]|1[0-5])$`)
)

// linker pastes included files into a cart's code.
type linker struct {
	files    Files
	cart     *Cart
	dir      string   // the cart's folder
	open     []string // the includes being pasted, outermost first
	lines    int      // in the code so far
	quoting  quoting  // of the code so far, so that no file is pasted into a string that another opened
	includes int
	included int // bytes
}

func (f *cartFile) link(files Files) (*Cart, error) {
	cart := &Cart{Path: f.path, Version: f.version, ROM: f.rom, file: f.data}
	l := linker{files: files, cart: cart, dir: filepath.Dir(f.path)}
	err := l.paste(f.path, f.code)
	if err == nil {
		err = l.checkSize(f)
	}
	if err != nil {
		cart.Code, cart.spans = nil, nil
	}
	return cart, err
}

func (l *linker) checkSize(f *cartFile) error {
	if len(l.cart.Code) <= maxTokens {
		return nil
	}
	// Compiling stops at a bad token too, and reports it.
	if tokens, _ := syntax.CountTokens(l.cart.Code); tokens > maxTokens {
		return &Error{
			Location{File: l.nameOf(f.path), Line: f.code.firstLine},
			fmt.Sprintf("with its includes the cart has %d tokens; at most %d are read, and PICO-8 runs 8192", tokens, maxTokens),
		}
	}
	return nil
}

// paste adds code from the file at path, following its includes.
func (l *linker) paste(path string, code source) error {
	file := l.nameOf(path)
	pending, start, offset, number := code.firstLine, 0, 0, code.firstLine
	for line := range strings.Lines(code.text) {
		if name, ok := includedName(line); ok && !l.quoting.isOpen() {
			l.add(file, source{code.text[start:offset], pending})
			if err := l.include(filepath.Dir(path), name); err != nil {
				if _, located := errors.AsType[*Error](err); located {
					return err
				}
				return &Error{locationOf(file, number, line), fmt.Sprintf("cannot include %s: %v", shorten(name), err)}
			}
			pending, start = number+1, offset+len(line)
		} else {
			l.quoting.scan(strings.TrimSuffix(line, "\n") + "\n")
		}
		offset += len(line)
		number++
	}
	l.add(file, source{code.text[start:], pending})
	return nil
}

// nameOf returns a file's name for a Location.
func (l *linker) nameOf(path string) string {
	if rel, err := filepath.Rel(l.dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

func includedName(line string) (string, bool) {
	if !strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
		return "", false
	}
	match := includeLine.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	return showRawGlyphs(match[1]), true
}

func (l *linker) add(file string, code source) {
	if code.text == "" {
		return
	}
	l.cart.spans = append(l.cart.spans, newSpan(code, file, l.lines+1))
	text := strings.TrimSuffix(code.text, "\n")
	l.cart.Code = append(appendP8SCII(l.cart.Code, text), '\n')
	l.lines += strings.Count(text, "\n") + 1
}

func (l *linker) include(dir, name string) error {
	if len(name) > maxName {
		return fmt.Errorf("the name is over %d characters long; put each #include on a line of its own", maxName)
	}
	name, tab := splitTab(name)
	path := resolve(dir, name)
	key := path + ":" + strconv.Itoa(tab)
	if slices.Contains(l.open, key) {
		return errors.New("it includes itself; remove one #include of the circle")
	}
	code, err := l.read(path)
	if err != nil {
		return err
	}
	if tab != allTabs {
		if code, err = code.tab(tab); err != nil {
			return err
		}
	}
	l.open = append(l.open, key)
	err = l.paste(path, code)
	l.open = l.open[:len(l.open)-1]
	return err
}

// read returns the code of a cart, or all of any other text file.
func (l *linker) read(path string) (source, error) {
	if l.includes++; l.includes > maxIncludes {
		return source{}, fmt.Errorf("a cart may include files at most %d times", maxIncludes)
	}
	data, err := l.files.ReadFile(path)
	if err != nil {
		return source{}, err
	}
	if l.included += len(data); l.included > maxIncludedSize {
		return source{}, fmt.Errorf("a cart may include at most %d MB in all", maxIncludedSize>>20)
	}
	file, err := decode(path, data)
	switch {
	case err == nil:
		return file.code, nil
	case errors.Is(err, errNoCart):
		text, err := decodeText(data)
		return source{text, 1}, err
	}
	return source{}, err
}

const allTabs = -1

// splitTab splits "file.p8:1". PICO-8 labels tabs 10 to 15 with the letters a to f.
func splitTab(name string) (file string, tab int) {
	match := tabSuffix.FindStringSubmatch(name)
	if match == nil {
		return name, allTabs
	}
	tab, err := strconv.Atoi(match[2])
	if err != nil {
		tab = int(digitAt(match[2], 0))
	}
	return match[1], tab
}

// tab returns one of the editor's tabs, counted from 0.
func (s source) tab(want int) (source, error) {
	tab, start, offset, first, number := 0, 0, 0, s.firstLine, s.firstLine
	for line := range strings.Lines(s.text) {
		number++
		if strings.TrimRight(line, " \t\n") == tabSeparator {
			if tab == want {
				break
			}
			tab, start, first = tab+1, offset+len(line), number
		}
		offset += len(line)
	}
	if tab != want {
		return source{}, fmt.Errorf("it has no tab %d; its tabs are 0 to %d", want, tab)
	}
	return source{s.text[start:offset], first}, nil
}
