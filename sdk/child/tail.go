package child

import (
	"strings"
	"sync"
)

// tailSize is how many bytes a [Tail] keeps.
const tailSize = 4 << 10

// Tail keeps the end of a process's output, to explain its exit. It is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, data...)
	t.last = t.last[max(len(t.last)-tailSize, 0):]
	return len(data), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.last)
}

// LastWords returns the end of a process's output as the end of an error's one line. It is empty if the output is.
func LastWords(output string) string {
	const mostLines, mostBytes = 6, 900
	lines := strings.Split(strings.TrimSpace(output), "\n")
	words := strings.Join(strings.Fields(strings.Join(lines[max(len(lines)-mostLines, 0):], " | ")), " ")
	if words == "" {
		return ""
	}
	return "; it printed: " + strings.ToValidUTF8(words[max(len(words)-mostBytes, 0):], "")
}
