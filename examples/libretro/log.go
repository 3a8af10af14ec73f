package main

import (
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// levelWarn is RETRO_LOG_WARN. Below it, cores tell of their own workings, some on every frame.
const levelWarn = 2

// coreLog gathers a core's warnings and errors, which may come from a thread of its own.
type coreLog struct {
	mu    sync.Mutex
	lines []string
	// echo gets each line at once, for a process that may not live to take them.
	echo io.Writer
}

func (l *coreLog) add(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			l.lines = append(l.lines, line)
			_, _ = fmt.Fprintln(l.echo, line)
		}
	}
}

func (l *coreLog) take() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.lines = l.lines, nil
	return lines
}

// newLogCallback makes a retro_log_printf_t. Go cannot take C's variable arguments, but they lie where
// fixed ones would: numbers and pointers in one run of registers and then on the stack, floats in another.
func newLogCallback(add func(text string)) uintptr {
	return purego.NewCallback(func(level int32, format *byte, a, b, c, d, e, f, g, h uintptr, w, x, y, z float64) {
		switch text := unix.BytePtrToString(format); {
		case level < levelWarn:
		case runtime.GOOS == "darwin" && runtime.GOARCH == "arm64": // there they lie elsewhere
			add(text)
		default:
			add(sprintf(text, []uintptr{a, b, c, d, e, f, g, h}, []float64{w, x, y, z}))
		}
	})
}

// conversion has the flags, width and precision; the length; and the letter.
var conversion = regexp.MustCompile(`%([-+ #0-9.*]*)([hljztL]*)(.)`)

// sprintf is C's. From a conversion that it does not know or has no value for, it leaves the format as it is.
func sprintf(format string, words []uintptr, floats []float64) string {
	lost := false
	return conversion.ReplaceAllStringFunc(format, func(whole string) string {
		parts := conversion.FindStringSubmatch(whole)
		shape, length, letter := "%"+parts[1], parts[2], parts[3]
		for strings.Contains(shape, "*") && len(words) > 0 {
			shape, words = strings.Replace(shape, "*", fmt.Sprint(int32(words[0])), 1), words[1:]
		}
		var text string
		switch {
		case lost:
			text = whole
		case letter == "%":
			text = "%"
		case strings.Contains("eEfFgG", letter) && length != "L" && len(floats) > 0:
			text, floats = fmt.Sprintf(shape+letter, floats[0]), floats[1:]
		case strings.Contains("diuoxXcps", letter) && len(words) > 0:
			text, words = formatWord(shape, length, letter, words[0]), words[1:]
		default:
			text, lost = whole, true
		}
		return text
	})
}

func formatWord(shape, length, letter string, word uintptr) string {
	// The rest of a register that holds an int is rubbish.
	signed, unsigned := int64(int32(word)), uint64(uint32(word))
	if strings.ContainsAny(length, "ljzt") {
		signed, unsigned = int64(word), uint64(word)
	}
	switch letter {
	case "s":
		return fmt.Sprintf(shape+"s", unix.BytePtrToString(pointerTo[byte](word)))
	case "p":
		return fmt.Sprintf("%#x", word)
	case "d", "i":
		return fmt.Sprintf(shape+"d", signed)
	case "u":
		return fmt.Sprintf(shape+"d", unsigned)
	}
	return fmt.Sprintf(shape+letter, unsigned)
}
