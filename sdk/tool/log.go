package tool

const (
	// logBytes leaves room in MaxText for the rest of a result.
	logBytes    = 28_000
	maxLogLine  = logBytes / 2
	logLineCost = len(`"",`)
)

// Log gathers lines for a result in bounded memory. Once they would not fit,
// it keeps the first and the last and counts the rest. The zero value is empty.
type Log struct {
	head, tail           []string
	tailSizes            []int
	headBytes, tailBytes int
	dropped              int
}

// Add appends a line. A very long one loses its middle.
func (l *Log) Add(line string) {
	whole, size := line, maxLogLine+1
	if len(line) < maxLogLine {
		size = encodedSize(line)
	}
	for limit := maxLogLine - 64; size > maxLogLine; limit /= 2 {
		line = cut(whole, limit)
		size = encodedSize(line)
	}
	if len(l.tail) == 0 && l.headBytes+size <= logBytes/2 {
		l.head, l.headBytes = append(l.head, line), l.headBytes+size
		return
	}
	l.tail, l.tailSizes, l.tailBytes = append(l.tail, line), append(l.tailSizes, size), l.tailBytes+size
	for l.headBytes+l.tailBytes > logBytes {
		l.tailBytes -= l.tailSizes[0]
		l.tail, l.tailSizes = l.tail[1:], l.tailSizes[1:]
		l.dropped++
	}
}

// Take empties the log. It returns the lines kept, never nil, and how many
// were dropped from between them: a result's "log" and "log_dropped".
func (l *Log) Take() (lines []string, dropped int) {
	lines = append(append(make([]string, 0, len(l.head)+len(l.tail)), l.head...), l.tail...)
	dropped = l.dropped
	*l = Log{}
	return lines, dropped
}

// encodedSize is at least the bytes that line takes in a JSON list.
func encodedSize(line string) int {
	size := len(line) + logLineCost
	for _, r := range line {
		switch {
		case r == '"', r == '\\', r == '\n', r == '\t':
			size++
		case r < ' ', r == '\u2028', r == '\u2029', r == '\uFFFD':
			size += len(`\u0000`) - 1
		}
	}
	return size
}
