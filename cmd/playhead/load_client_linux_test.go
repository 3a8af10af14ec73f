package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// loadClient plays two games, and checks each answer.
type loadClient struct {
	*loadedBackend
	number int
	root   string

	session    *mcp.ClientSession
	line       line
	progressed chan struct{}
}

// loadedGame is what a client knows of a session. A step that got no result may or may not count.
type loadedGame struct {
	id                      string
	coins, answered, mostAt int
}

type loadResult struct {
	SessionID string `json:"session_id"`
	Frame     int
	Values    struct{ Coins int }
}

var (
	// The second comes only on a machine that is too busy to restore a session within a call's time.
	restarting     = regexp.MustCompile("it is being restarted and its sessions are restored|is still being restored")
	errInterrupted = errors.New("the plugin's death got in the way of the call")
)

func (c *loadClient) connect(ctx context.Context, url string) (err error) {
	c.progressed = make(chan struct{})
	progressed := sync.OnceFunc(func() { close(c.progressed) })
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		Capabilities:                &mcp.ClientCapabilities{},
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progressed() },
	})
	c.line.transport = &http.Transport{DialContext: c.line.dial}
	c.session, err = client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: url, MaxRetries: -1, HTTPClient: &http.Client{Transport: &c.line}},
		&mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"}) // the last with MCP sessions
	return err
}

func (c *loadClient) close() {
	_ = c.session.Close() // it fails once the line is cut
	c.line.cut()
}

func (c *loadClient) call(ctx context.Context, name string, args arguments) (got loadResult, err error) {
	args["screenshot"] = false
	result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: c.Name + "_" + name, Arguments: args})
	if err != nil {
		return got, fmt.Errorf("%s got no answer: %w", name, err)
	}
	switch text := result.Content[0].(*mcp.TextContent).Text; {
	case result.IsError && restarting.MatchString(text):
		c.interrupted.Add(1)
		return got, errInterrupted
	case result.IsError || json.Unmarshal([]byte(text), &got) != nil:
		return got, errors.New(text)
	}
	return got, nil
}

func (c *loadClient) run(ctx, killing context.Context, url string, steps *atomic.Int64) error {
	if err := c.connect(ctx, url); err != nil {
		return err
	}
	defer c.close()
	var games [2]loadedGame
	for i := range games {
		games[i].coins = 2*c.number + i + 1
		if err := c.boot(ctx, &games[i]); err != nil {
			return err
		}
	}
	// The last round comes after the last kill, and succeeds.
	for isLast := false; !isLast; {
		isLast = killing.Err() != nil
		// The second game is the client's newest, so it needs no id.
		for i, args := range []arguments{{"session_id": games[0].id}, {}} {
			if err := c.step(ctx, &games[i], args); err == nil {
				steps.Add(1)
			} else if isLast = false; !errors.Is(err, errInterrupted) {
				return err
			}
		}
	}
	if c.number%vanishEvery == 0 {
		return c.vanish(ctx, url, &games[1])
	}
	return nil
}

func (c *loadClient) boot(ctx context.Context, game *loadedGame) error {
	name := fmt.Sprint(game.coins, c.ending)
	if err := os.WriteFile(filepath.Join(c.root, name), []byte(c.game(game.coins)), 0o600); err != nil {
		return err
	}
	for {
		got, err := c.call(ctx, "boot", arguments{c.noun + "_path": name})
		if game.id = got.SessionID; !errors.Is(err, errInterrupted) {
			return err
		}
	}
}

func (c *loadClient) step(ctx context.Context, game *loadedGame, args arguments) error {
	const frames = 3
	args["frames"], args["watch"] = frames, "coins"
	game.mostAt += frames
	got, err := c.call(ctx, "step", args)
	if err != nil {
		return err
	}
	if got.SessionID != game.id || got.Values.Coins != game.coins || got.Frame < game.answered+frames || got.Frame > game.mostAt {
		return fmt.Errorf("a step of %+v gave %+v", *game, got)
	}
	game.answered, game.mostAt = got.Frame, got.Frame
	select {
	case c.answers <- struct{}{}:
	default:
	}
	return nil
}

// vanish drops the line during a search of an hour. Unless that is cancelled, the session stays busy.
func (c *loadClient) vanish(ctx context.Context, url string, game *loadedGame) error {
	search := &mcp.CallToolParams{Name: c.Name + "_explore", Arguments: arguments{"goal": "coins == 0", "seconds": 3600}}
	search.SetProgressToken("search")
	ended := make(chan error, 1)
	go func() {
		result, err := c.session.CallTool(ctx, search)
		text, _ := json.Marshal(result)
		ended <- fmt.Errorf("the search ended by itself: %s, %w", text, err)
	}()
	select {
	case <-c.progressed:
		c.line.cut()
	case err := <-ended:
		return err
	}
	heir := &loadClient{loadedBackend: c.loadedBackend}
	if err := heir.connect(ctx, url); err != nil {
		return err
	}
	defer heir.close()
	return heir.step(ctx, game, arguments{"session_id": game.id})
}

// line is a client's connections, which can be cut without a word.
type line struct {
	transport *http.Transport

	mu    sync.Mutex
	conns []net.Conn
	isCut bool
}

func (l *line) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+loadToken)
	return l.transport.RoundTrip(request)
}

func (l *line) dial(ctx context.Context, network, address string) (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isCut {
		return nil, net.ErrClosed
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		l.conns = append(l.conns, conn)
	}
	return conn, err
}

func (l *line) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isCut = true
	for _, conn := range l.conns {
		_ = conn.Close()
	}
}
