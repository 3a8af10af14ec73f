package cart

import "strings"

// quoting follows Lua's strings and comments from line to line, because an
// #include inside one is only text.
type quoting struct {
	closer string // what ends the open string or comment
	// skipping means after a \z, which passes over blanks and line ends.
	skipping bool
}

func (q *quoting) isOpen() bool { return q.closer != "" }

func (q *quoting) scan(line string) {
	for line != "" {
		switch q.closer {
		case "":
			line = q.scanCode(line)
		case `"`, `'`:
			line = q.scanQuoted(line)
		default:
			var closed bool
			if _, line, closed = strings.Cut(line, q.closer); closed {
				q.closer = ""
			}
		}
	}
}

// scanCode returns what follows the next character of interest.
func (q *quoting) scanCode(line string) string {
	at := strings.IndexAny(line, `"'[-/`)
	if at < 0 {
		return ""
	}
	line = line[at:]
	if line[0] == '"' || line[0] == '\'' {
		q.closer = line[:1]
		return line[1:]
	}
	afterDashes, isComment := strings.CutPrefix(line, "--")
	if level, ok := strings.CutPrefix(afterDashes, "["); ok {
		if rest := strings.TrimLeft(level, "="); strings.HasPrefix(rest, "[") {
			q.closer = "]" + level[:len(level)-len(rest)] + "]"
			return rest[1:]
		}
	}
	if isComment || strings.HasPrefix(line, "//") {
		return ""
	}
	return line[1:]
}

// scanQuoted returns what follows the string. Only a backslash carries one over a line end.
func (q *quoting) scanQuoted(line string) string {
	if q.skipping = q.skipping && strings.TrimSpace(line) == ""; q.skipping {
		return ""
	}
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			if i++; strings.TrimSpace(line[i:]) == "z" {
				q.skipping = true
				return ""
			}
		case q.closer[0], '\n':
			q.closer = ""
			return line[i+1:]
		}
	}
	return ""
}
