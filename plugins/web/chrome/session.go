package chrome

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	fastjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrGone is the error of a call whose browser has exited, or whose page has crashed or closed.
var ErrGone = errors.New("the browser or its page has crashed")

// Params are a command's.
type Params = map[string]any

// Error is the browser's refusal of a command.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Method, e.Message) }

// Session is the line to one target. It is safe for concurrent use, and commands arrive in the order in
// which they were sent.
type Session struct {
	id       string
	pipe     *pipe
	life     context.Context
	end      context.CancelFunc
	listener atomic.Pointer[Listener]
}

// Listener gets each event before any later answer is delivered, so it must not wait for one.
type Listener func(method string, params json.RawMessage)

type pipe struct {
	writing sync.Mutex
	out     io.Writer

	mu       sync.Mutex
	lastID   int
	waiting  map[int]*Pending
	sessions map[string]*Session
}

type message struct {
	ID        int             `json:"id"`
	SessionID string          `json:"sessionId"`
	Method    string          `json:"method"`
	Params    json.RawMessage `json:"params"`
	Result    json.RawMessage `json:"result"`
	Error     *Error          `json:"error"`
}

// Decode reads an event or a result. A page's strings may hold halves of surrogate pairs.
func Decode(text []byte, into any) error {
	return fastjson.Unmarshal(text, into, fastjson.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
}

func connect(out io.Writer, in io.Reader) *Session {
	root := &Session{pipe: &pipe{out: out, waiting: map[int]*Pending{}}}
	root.life, root.end = context.WithCancel(context.Background())
	root.pipe.sessions = map[string]*Session{"": root}
	go func() {
		defer root.end()
		for reader := bufio.NewReaderSize(in, 1<<20); ; {
			text, err := reader.ReadBytes(0)
			if err != nil {
				return
			}
			var m message
			if Decode(text[:len(text)-1], &m) == nil {
				root.pipe.deliver(&m)
			}
		}
	}()
	return root
}

func (p *pipe) deliver(m *message) {
	p.mu.Lock()
	answer, session := p.waiting[m.ID], p.sessions[m.SessionID]
	delete(p.waiting, m.ID)
	if m.Method == "Target.detachedFromTarget" {
		var gone struct{ SessionID string }
		if _ = Decode(m.Params, &gone); gone.SessionID != "" && p.sessions[gone.SessionID] != nil {
			p.sessions[gone.SessionID].end()
			delete(p.sessions, gone.SessionID)
		}
	}
	p.mu.Unlock()
	switch {
	case answer != nil:
		answer.answer = m
		close(answer.done)
	case session == nil || m.Method == "":
	case m.Method == "Inspector.targetCrashed":
		session.end()
	default:
		if listener := session.listener.Load(); listener != nil {
			(*listener)(m.Method, m.Params)
		}
	}
}

// Attached returns the session with an id that this one was given.
func (s *Session) Attached(id string) *Session {
	attached := &Session{id: id, pipe: s.pipe}
	attached.life, attached.end = context.WithCancel(s.life)
	s.pipe.mu.Lock()
	defer s.pipe.mu.Unlock()
	s.pipe.sessions[id] = attached
	return attached
}

// Listen replaces whoever gets the session's events.
func (s *Session) Listen(listener Listener) { s.listener.Store(&listener) }

// IsGone reports whether every call now fails with [ErrGone].
func (s *Session) IsGone() bool { return s.life.Err() != nil }

// Gone is closed once [Session.IsGone].
func (s *Session) Gone() <-chan struct{} { return s.life.Done() }

// Pending is a command that has been sent.
type Pending struct {
	session *Session
	method  string
	// done is closed once answer is set.
	done   chan struct{}
	answer *message
}

// Done is closed when the answer has come.
func (p *Pending) Done() <-chan struct{} { return p.done }

// Send sends a command, whose answer need not be waited for.
func (s *Session) Send(method string, params Params) *Pending {
	p, pending := s.pipe, &Pending{session: s, method: method, done: make(chan struct{})}
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = pending
	p.mu.Unlock()
	text, err := fastjson.Marshal(struct {
		ID        int    `json:"id"`
		SessionID string `json:"sessionId,omitempty"`
		Method    string `json:"method"`
		Params    Params `json:"params"`
	}{id, s.id, method, params}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		p.deliver(&message{ID: id, Error: &Error{Message: err.Error()}})
		return pending
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	if _, err := p.out.Write(append(text, 0)); err != nil {
		s.end()
	}
	return pending
}

// Wait reads the answer into result, unless that is nil. After the error of ctx, it can be called again.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.session.life.Done():
		return ErrGone
	case <-p.done:
		m := p.answer
		if m.Error != nil {
			m.Error.Method = p.method
			return m.Error
		} else if result == nil {
			return nil
		}
		return Decode(m.Result, result)
	}
}

// Call sends a command and waits for it.
func (s *Session) Call(ctx context.Context, method string, params Params, result any) error {
	return s.Send(method, params).Wait(ctx, result)
}

// WaitAll returns the first error of some commands.
func WaitAll(ctx context.Context, commands ...*Pending) error {
	for _, command := range commands {
		if err := command.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
