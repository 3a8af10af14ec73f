package console

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Breakpoint has one of At, which is file:line or a function, and OnWrite, which is a dotted path.
// When is an optional condition.
type Breakpoint struct{ At, OnWrite, When string }

// Check returns a breakpoint as it would take effect in the running cart or another that has been loaded,
// or says why it cannot.
// One on a line without code moves to the next that has some.
func (c *Console) Check(point Breakpoint) (Breakpoint, error) {
	if point.When != "" {
		_, err := syntax.Parse(syntax.Source{Text: cart.FromUTF8(point.When), IsExpression: true, DottedIndexes: true})
		if err != nil {
			return point, fmt.Errorf("when %.80q: %w", point.When, c.explainOwn(err))
		}
	}
	if point.OnWrite != "" {
		var err error
		point.OnWrite, err = c.lastingPath(point.OnWrite)
		return point, err
	}
	found, err := c.resolve(c.program, point.At)
	for _, other := range c.loadedPrograms() {
		if there, failure := c.resolve(other, point.At); err != nil && failure == nil && !isLineAlone(point.At) {
			found, err = there, nil
		}
	}
	point.At = found.name
	return point, err
}

// stops is where a breakpoint is in the running cart's code.
type stops struct {
	name      string
	lines     []int
	functions []*bytecode.Function
}

var fileAndLine = regexp.MustCompile(`^(?:(.*):)?(\d+)$`)

func isLineAlone(at string) bool { return strings.Trim(at, "0123456789") == "" }

func (c *Console) resolve(p *program, at string) (stops, error) {
	if match := fileAndLine.FindStringSubmatch(at); match != nil {
		line, _ := strconv.Atoi(match[2]) // one too large is past the end all the same
		return p.resolveLine(match[1], line)
	}
	found := stops{name: at}
	value, _ := c.workOut(at)
	for _, f := range p.chunk.Functions {
		name := toUTF8(f.Name)
		if f == c.vm.FunctionOf(value) || name == at || strings.HasSuffix(name, "."+at) || strings.HasSuffix(name, ":"+at) {
			found.functions = append(found.functions, f)
		}
	}
	if found.functions == nil {
		return found, fmt.Errorf("the cart has no function named %.80q; give a function's name or file:line", at)
	}
	return found, nil
}

func (p *program) resolveLine(file string, line int) (found stops, err error) {
	var files []string
	lines := p.codeLines()
	for _, l := range lines {
		if name := p.Locate(l).File; !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	if file, err = pickFile(files, cmp.Or(file, filepath.Base(p.Path))); err != nil {
		return found, err
	}
	best := 0
	for _, l := range lines {
		if at := p.Locate(l); at.File == file && at.Line >= line && (best == 0 || at.Line <= best) {
			if at.Line != best {
				found.lines = nil
			}
			best, found.lines = at.Line, append(found.lines, l)
		}
	}
	if best == 0 {
		return found, fmt.Errorf("%s has no code at line %d or after it", file, line)
	}
	// On the head of a function, what is meant is each call and not only the definition.
	for _, f := range p.chunk.Functions[1:] {
		if slices.Contains(found.lines, f.Line) {
			found.functions = append(found.functions, f)
		}
	}
	found.name = fmt.Sprintf("%s:%d", file, best)
	return found, nil
}

// pickFile finds a file by its path from the cart's folder, by a longer path, or by its name alone.
func pickFile(files []string, given string) (string, error) {
	given = path.Clean(filepath.ToSlash(given))
	if slices.Contains(files, given) {
		return given, nil
	}
	matches := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !strings.HasSuffix(file, "/"+given) && !strings.HasSuffix(given, "/"+file)
	})
	if len(matches) != 1 {
		return "", errors.New(strconv.Quote(given) + " is not one of the cart's files with code: " + strings.Join(files, ", "))
	}
	return matches[0], nil
}
