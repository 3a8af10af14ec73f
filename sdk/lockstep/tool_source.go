package lockstep

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/run"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/session"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

const (
	// sourceBytes bounds what one result lists, and longestLine what it shows of a line.
	sourceBytes = 20_000
	longestLine = 300
)

// sources are a game's text files, by their paths from its folder.
type sources map[string]string

func (b *Backend) source(ctx context.Context, call *tool.Call, a verbs.SourceArgs) (*tool.Result, error) {
	return b.do(ctx, call, a.SessionID, func(s *session.Session) (*tool.Result, error) {
		all, err := sourcesOf(ctx, s)
		if err != nil {
			return nil, err
		}
		names := slices.Sorted(maps.Keys(all))
		if a.File != "" || a.Find == "" && (a.From > 0 || a.To > 0) {
			name, err := chooseSource(names, a.File)
			if err != nil {
				return nil, err
			}
			if names = []string{name}; a.Find == "" {
				return all.show(name, max(a.From, 1), a.To)
			}
		}
		if a.Find != "" {
			return all.find(names, a.Find)
		}
		return all.list(names)
	})
}

// sourcesOf has the originals of compiled code in the place of what was served under their names.
func sourcesOf(ctx context.Context, s *session.Session) (sources, error) {
	can, err := s.Can(ctx) // the boot reads the files
	if err != nil {
		return nil, err
	}
	all := textFiles(s.Engine, s.Files)
	if can.Originals == nil {
		return all, nil
	}
	c, err := s.Live(ctx)
	if err != nil {
		return nil, err
	}
	originals, err := run.Ask(ctx, c, c.Can.Originals)
	maps.DeleteFunc(all, func(name, _ string) bool {
		address, err := url.Parse(name)
		return err == nil && game.IsURL(name) && originals[strings.TrimPrefix(address.Path, "/")] != ""
	})
	maps.Copy(all, originals)
	return all, err
}

func textFiles(e *game.Engine, files *game.Files) sources {
	all, read := sources{}, maps.Collect(files.All())
	if len(read) == 0 && files.Folder() == "" { // a sample that is read as a folder leaves no record
		_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
			read[name], _ = files.ReadFile(name) // a folder has no text
			return nil
		})
	}
	for name, data := range opened(read) {
		if e.SourceOf != nil {
			data = e.SourceOf(name, data)
		}
		// Assets may be large, and most show what they are at once. UTF-16 has zeros too, and starts with 0xfe or 0xff.
		if bytes.IndexByte(data[:min(len(data), 512)], 0) >= 0 && data[0] < 0xfe {
			continue
		}
		if text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data); len(text) > 0 && bytes.IndexByte(text, 0) < 0 {
			all[name] = string(text)
		}
	}
	return all
}

// chooseSource takes a file's last name too, and no name when there is only one file.
func chooseSource(names []string, given string) (string, error) {
	if slices.Contains(names, given) {
		return given, nil
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return given != "" && path.Base(name) != path.Base(given) })
	if len(near) == 1 {
		return near[0], nil
	} else if len(near) == 0 {
		near = names
	}
	return "", tool.BadArguments("file is %.100q; give one that the game has read, such as %s", given, strings.Join(near[:min(len(near), 8)], ", "))
}

func (s sources) lines(name string) []string {
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(s[name], "\r\n", "\n"), "\n"), "\n")
}

// listing gathers rows until they fill a result.
type listing struct {
	rows          []string
	size, leftOut int
}

func (l *listing) add(label, line string) {
	if l.size > sourceBytes {
		l.leftOut++
		return
	}
	if len(line) > longestLine {
		line = fmt.Sprintf("%s[%d more bytes]", strings.ToValidUTF8(line[:longestLine], ""), len(line)-longestLine)
	}
	l.rows, l.size = append(l.rows, label+": "+line), l.size+len(label)+len(line)+8
}

func (l *listing) result(key string, about tool.Object) (*tool.Result, error) {
	if about.Put(key, append([]string{}, l.rows...)); l.leftOut > 0 {
		about.Put("truncated", l.leftOut)
	}
	return tool.JSON(about)
}

func (s sources) list(names []string) (*tool.Result, error) {
	var l listing
	for _, name := range names {
		l.add(name, fmt.Sprint(len(s.lines(name)), " lines"))
	}
	return l.result("files", nil)
}

func (s sources) show(name string, from, to int) (*tool.Result, error) {
	lines := s.lines(name)
	if from > len(lines) || to > 0 && to < from {
		return nil, tool.BadArguments("from %d to %d is not a range of %s, whose lines are 1 to %d", from, max(to, 0), name, len(lines))
	} else if to == 0 || to > len(lines) {
		to = len(lines)
	}
	var l listing
	for i, line := range lines[from-1 : to] {
		l.add(fmt.Sprint(from+i), line)
	}
	return l.result("lines", tool.Obj("file", name))
}

func (s sources) find(names []string, text string) (*tool.Result, error) {
	var l listing
	text = strings.ToLower(text)
	for _, name := range names {
		for i, line := range s.lines(name) {
			at := strings.Index(strings.ToLower(line), text)
			if at > longestLine/2 && len(line) > longestLine { // as in a file that is all one line
				line = "[...]" + strings.ToValidUTF8(line[min(at-longestLine/4, len(line)):], "")
			}
			if at >= 0 {
				l.add(fmt.Sprint(name, ":", i+1), strings.TrimSpace(line))
			}
		}
	}
	return l.result("matches", nil)
}
