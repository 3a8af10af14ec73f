package bridge

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/sdk/child"
)

const (
	// longestLine bounds one message, and the bytes that follow one.
	longestLine = 256 << 20
	// lookPeriod is how often a silent engine is looked at.
	lookPeriod = 100 * time.Millisecond
	// stopTime is how long an engine has to answer once nobody waits for it.
	stopTime = 2 * time.Second
	// questionStopTime is that for any message but a run or an edit. Its context has outlasted the call already.
	questionStopTime = 400 * time.Millisecond
	// busyStretch is how much longer an engine may take while the machine gives it little time.
	busyStretch = 4
)

// link is an engine's process, and the socket to its script.
type link struct {
	name    string
	process *child.Process
	printed *printout
	conn    net.Conn
	reader  *bufio.Reader
	watch   watch
	// stopTime is that of the message that was last sent.
	stopTime time.Duration
}

// watch is what is known of the answer that is awaited.
type watch struct {
	ctx       context.Context
	patience  time.Duration
	heard     time.Time
	abandoned time.Time
	// worked is the time for which the process has been seen to run since it was heard, and ticks its count.
	worked time.Duration
	ticks  uint64
}

// connect starts a program, and waits for the one connection that knows the secret.
func connect(ctx context.Context, folder *child.Folder, p *Program, patience time.Duration) (*link, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	l, secret := &link{name: p.Name}, rand.Text()
	if l.printed, err = newPrintout(folder.Path); err != nil {
		return nil, err
	}
	cmd := p.Command
	cmd.Env = append(cmd.Environ(), fmt.Sprint("PLAYHEAD_PORT=", listener.Addr().(*net.TCPAddr).Port), "PLAYHEAD_SECRET="+secret)
	cmd.Stdout, cmd.Stderr = l.printed.file, &l.printed.errors
	if l.process, err = folder.Start(cmd); err != nil {
		return l, fmt.Errorf("%s could not be started: %w", p.Name, err)
	}
	greeted := make(chan net.Conn, 1)
	go accept(listener, secret, patience, greeted)
	select {
	case l.conn = <-greeted:
		l.reader = bufio.NewReaderSize(l, 64<<10)
		return l, nil
	case <-l.process.Exited():
		return l, fmt.Errorf("%s ended (%v) before its script connected%s", l.name, l.process.Wait(), l.printed.lastWords())
	case <-time.After(patience):
		return l, fmt.Errorf("%s's script did not connect in %v; it must connect to 127.0.0.1 at $PLAYHEAD_PORT, and send $PLAYHEAD_SECRET and a newline%s",
			l.name, patience, l.printed.lastWords())
	case <-ctx.Done():
		return l, ctx.Err()
	}
}

// accept hears each caller apart, so that a silent one holds up no other.
func accept(listener net.Listener, secret string, patience time.Duration, greeted chan<- net.Conn) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			greeting := make([]byte, len(secret)+1)
			_ = conn.SetReadDeadline(time.Now().Add(patience)) // without one, it is only kept for longer
			if _, err := io.ReadFull(conn, greeting); err == nil && subtle.ConstantTimeCompare(greeting[:len(secret)], []byte(secret)) == 1 {
				select {
				case greeted <- conn:
					return
				default:
				}
			}
			_ = conn.Close()
		}()
	}
}

// send writes a line and what follows it, and starts the wait for the answer.
func (l *link) send(ctx context.Context, patience time.Duration, line, data []byte) error {
	if l.watch.ctx != ctx {
		l.watch = watch{ctx: ctx}
	}
	l.watch.patience = patience
	l.watch.reset()
	_ = l.conn.SetWriteDeadline(time.Now().Add(patience)) // the write reports a closed socket
	if _, err := (&net.Buffers{line, {'\n'}, data}).WriteTo(l.conn); errors.Is(err, os.ErrDeadlineExceeded) {
		return errors.New("its script does not read what it is sent")
	} else if err != nil {
		return l.death()
	}
	return nil
}

func (w *watch) reset() { w.heard, w.worked, w.ticks = time.Now(), 0, 0 }

// Read is the socket's, under the watchdog.
func (l *link) Read(into []byte) (int, error) {
	for {
		_ = l.conn.SetReadDeadline(time.Now().Add(lookPeriod)) // the read reports a closed socket
		count, err := l.conn.Read(into)
		if count > 0 {
			return count, nil
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return 0, l.death()
		}
		if err := l.look(); err != nil {
			return 0, err
		}
	}
}

// look decides whether an engine that is silent may be so for longer.
func (l *link) look() error {
	select {
	case <-l.process.Exited(): // and something that it started holds the socket
		return l.death()
	default:
	}
	const tick = 10 * time.Millisecond // wherever there is a count
	w := &l.watch
	ticks, isCounted := l.process.CPUTime()
	isRunning := w.ticks != 0 && ticks > w.ticks
	if isRunning {
		w.worked += min(time.Duration(ticks-w.ticks)*tick, lookPeriod)
	}
	w.ticks = ticks
	silence := time.Since(w.heard)
	isLooping := w.worked > silence/(4*busyStretch)
	if w.ctx.Err() != nil && w.abandoned.IsZero() {
		w.abandoned = time.Now()
	}
	switch isLate := silence > w.patience && (!isLooping || w.worked > w.patience*3/4) || silence > busyStretch*w.patience; {
	case l.printed.isFlooded():
		return fmt.Errorf("it printed over %d MB without answering; look for an endless loop", mostPrinted>>20)
	case !isLate && (w.abandoned.IsZero() || time.Since(w.abandoned) < l.stopTime):
		return nil
	case isLooping || !isCounted:
		return fmt.Errorf("it gave no answer in %v; look for an endless loop in the game or the script", silence.Round(time.Second))
	}
	return fmt.Errorf("it gave no answer in %v, and is idle; either the game waits for something, or the script did not end its answer with a newline and flush it",
		silence.Round(time.Second))
}

// death words a socket that has closed.
func (l *link) death() error {
	select {
	case <-l.process.Exited():
		return fmt.Errorf("it ended (%v)%s", l.process.Wait(), l.printed.lastWords())
	case <-time.After(stopTime):
		return fmt.Errorf("its script closed the connection%s", l.printed.lastWords())
	}
}

// receive returns the next line that is not blank.
func (l *link) receive() (line []byte, err error) {
	for {
		part, err := l.reader.ReadSlice('\n')
		switch line = append(line, part...); {
		case len(line) > longestLine:
			return nil, fmt.Errorf("it sent over %d MB with no newline", longestLine>>20)
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, err
		case len(line) <= len("\r\n") && strings.TrimSpace(string(line)) == "":
			line = nil
		default:
			l.watch.reset()
			return line, nil
		}
	}
}

func (l *link) close() {
	if l.process != nil {
		l.process.Kill()
		l.process.Wait()
	}
	if l.conn != nil {
		_ = l.conn.Close()
	}
	l.printed.close()
}
