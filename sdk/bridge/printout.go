package bridge

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/playhead-dev/playhead/sdk/child"
)

// mostPrinted bounds what an engine prints between two answers.
const mostPrinted = 64 << 20

// printout is what an engine prints. Its standard output is a file and not a pipe, so that all that it
// printed before an answer is there once the answer is.
type printout struct {
	file   *os.File
	errors child.Tail
}

func newPrintout(folder string) (*printout, error) {
	file, err := os.OpenFile(filepath.Join(folder, "stdout"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	return &printout{file: file}, err
}

func (p *printout) size() int64 {
	info, err := p.file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func (p *printout) isFlooded() bool { return p.size() > mostPrinted }

// take returns what has been printed since it was last called.
func (p *printout) take() string {
	size := p.size()
	if size == 0 {
		return ""
	}
	text := make([]byte, min(size, mostPrinted))
	count, _ := p.file.ReadAt(text, 0) // what cannot be read is left out
	_ = os.Truncate(p.file.Name(), 0)  // by name, as Windows cannot through a file that appends
	return string(bytes.ToValidUTF8(text[:count], []byte("\uFFFD")))
}

// lastWords ends an error with the engine's last lines, if there are any.
func (p *printout) lastWords() string {
	return child.LastWords(cmp.Or(strings.TrimSpace(p.errors.String()), p.take()))
}

func (p *printout) close() { _ = p.file.Close() }
