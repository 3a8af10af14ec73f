package bridge

import (
	"io/fs"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
)

// source has the text of the lines that a script names, so that it need not send them.
type source struct {
	files fs.FS
	lines map[string][]string
}

func newSource(given fs.FS, files *game.Files) *source {
	if given == nil {
		given = files
	}
	return &source{given, map[string][]string{}}
}

func (s *source) fill(line game.Line) game.Line {
	if line.Source != "" || line.File == "" {
		return line
	}
	lines, isRead := s.lines[line.File]
	if !isRead {
		text, _ := fs.ReadFile(s.files, line.File) // a line of the engine's own code has no text
		lines = strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n")
		s.lines[line.File] = lines
	}
	if line.Line >= 1 && line.Line <= len(lines) {
		const longest = 200
		text := strings.TrimSpace(lines[line.Line-1])
		line.Source = strings.ToValidUTF8(text[:min(len(text), longest)], "")
	}
	return line
}
