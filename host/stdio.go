package host

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxMessage is the most bytes in one message from a client.
	maxMessage = 4 << 20
	// lastAnswersTime is how long calls get to answer once the input has ended.
	lastAnswersTime = time.Second
	// admitTime bounds the wait for a call that go-sdk drops, as with a repeated id.
	admitTime = time.Second
)

// ServeStdio serves one client, a message a line, until input or ctx ends.
func (h *Host) ServeStdio(ctx context.Context, input io.Reader, output io.Writer) error {
	conn := &lineConn{output: output, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), owed: map[jsonrpc.ID]bool{}}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	go conn.readLines(input)
	e := h.newEndpoint(false)
	e.admitted = conn.admit
	session, err := e.server.Connect(context.WithoutCancel(ctx), conn, nil)
	if err != nil {
		return err
	}
	_ = session.Wait() // the input ended or the output broke: either way the client has gone
	return nil
}

// lineConn is an MCP transport. go-sdk's own ends the session at one bad line,
// and at the end of the input drops the answers that are still owed.
type lineConn struct {
	incoming  chan jsonrpc.Message
	closed    chan struct{}
	closeOnce sync.Once

	writing sync.Mutex
	output  io.Writer

	mu sync.Mutex
	// owed holds the calls without an answer; false marks one that wants none.
	owed map[jsonrpc.ID]bool
	// entering is the tool call on its way to a place in line, and entered is
	// closed when it has one. go-sdk would let the next call race it there.
	entering jsonrpc.ID
	entered  chan struct{}
}

func (c *lineConn) readLines(input io.Reader) {
	defer c.Close()
	reader := bufio.NewReader(input)
	for {
		line, err := readLine(reader)
		if message := c.decode(line); message != nil && !c.deliver(message) {
			return
		}
		if err != nil {
			break
		}
	}
	for end := time.Now().Add(lastAnswersTime); c.owesAnswers() && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

// readLine reads a whole line, but keeps little more than maxMessage of it.
func readLine(reader *bufio.Reader) (line []byte, err error) {
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= maxMessage {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode returns a line's message. It answers a bad line itself.
func (c *lineConn) decode(line []byte) jsonrpc.Message {
	if len(line) > maxMessage {
		c.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d bytes; send less at once", maxMessage))
		return nil
	}
	// Windows shells begin a pipe with a byte order mark.
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		c.refuse(nil, jsonrpc.CodeParseError, "parse error: the line is not JSON; send one JSON-RPC message a line")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		var sent struct{ ID json.RawMessage }
		_ = json.Unmarshal(line, &sent) // without an id, the answer's is null
		c.refuse(sent.ID, jsonrpc.CodeInvalidRequest, "invalid request: the line is not one JSON-RPC 2.0 message")
		return nil
	}
	return message
}

// deliver hands a message to go-sdk. It reports false if the connection closed.
func (c *lineConn) deliver(message jsonrpc.Message) bool {
	var entered chan struct{}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.mu.Lock()
		c.owed[request.ID] = true
		if request.Method == "tools/call" {
			entered = make(chan struct{})
			c.entering, c.entered = request.ID, entered
		}
		c.mu.Unlock()
	}
	select {
	case c.incoming <- message:
	case <-c.closed:
		return false
	}
	if entered != nil {
		select {
		case <-entered:
		case <-time.After(admitTime):
		}
	}
	return true
}

// admit lets the message after a tool call be read.
func (c *lineConn) admit() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.admitLocked()
}

func (c *lineConn) admitLocked() {
	if c.entered != nil {
		close(c.entered)
		c.entered = nil
	}
}

func (c *lineConn) refuse(id json.RawMessage, code int64, reason string) {
	line, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: reason}})
	_ = c.writeLine(line) // the next answer will meet the same error
}

func (c *lineConn) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.output.Write(append(line, '\n'))
	return err
}

func (c *lineConn) owesAnswers() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.owed) > 0
}

func (c *lineConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		wanted, known := c.owed[response.ID]
		delete(c.owed, response.ID)
		if response.ID == c.entering {
			c.admitLocked() // it was answered without joining a line
		}
		c.mu.Unlock()
		if known && !wanted {
			return nil
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.writeLine(line)
}

// DropResponse is how go-sdk says that the client has cancelled a call.
func (c *lineConn) DropResponse(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.owed[id] {
		c.owed[id] = false
	}
}

func (c *lineConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}
