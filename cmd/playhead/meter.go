package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
)

const (
	// meterDelay keeps a meter away from work that is quick.
	meterDelay  = 500 * time.Millisecond
	meterPeriod = 250 * time.Millisecond
)

// meter keeps a terminal's last line saying how far some work is. Anywhere else it prints nothing. It is
// safe for concurrent use.
type meter struct {
	out   *os.File
	began time.Time

	mu          sync.Mutex
	name, share string
	// ticks is nil unless out is a terminal, and width is that of the line there.
	ticks *time.Timer
	width int
}

func newMeter(out *os.File, name string) *meter {
	m := &meter{out: out, name: name, began: time.Now()}
	if isatty.IsTerminal(out.Fd()) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.ticks = time.AfterFunc(meterDelay, m.show)
	}
	return m
}

// set takes a report of progress, whose total is 0 when that is unknown.
func (m *meter) set(done, total float64, message string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.share = fmt.Sprintf("%.40s", printable(message)); total > 0 {
		m.share = strings.TrimSpace(fmt.Sprintf("%.0f%% %s", min(100*done/total, 100), m.share))
	}
}

func (m *meter) show() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ticks == nil {
		return
	}
	line := strings.Join(strings.Fields(fmt.Sprintf("%s %s (%.0fs)", m.name, m.share, time.Since(m.began).Seconds())), " ")
	fmt.Fprintf(m.out, "\r%-*s", m.width, line)
	m.width = max(m.width, len(line))
	m.ticks.Reset(meterPeriod)
}

// aside takes the line away while something else is printed. It uses spaces, which every terminal knows.
func (m *meter) aside(printing func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.width > 0 {
		fmt.Fprint(m.out, "\r", strings.Repeat(" ", m.width), "\r")
	}
	m.width = 0
	printing()
}

func (m *meter) close() { m.aside(func() { m.ticks = nil }) }
