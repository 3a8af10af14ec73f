package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"sort"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/unix"
)

const clientsEach, stepsEach = 4, 5

// loadedEngines say, for each demo, where its player is.
var loadedEngines = []struct{ backend, value string }{
	{"pico8", "player.x"}, {"web", "player.x"}, {"love", "player.x"}, {"godot", "$Player.position.x"},
}

// victim is a process under a backend's plugin whose command line matches, or the plugin, or with no backend the host.
type victim struct{ backend, command string }

var victims = []victim{
	{}, {}, {"pico8", ""}, {"web", ""}, {"love", ""}, {"godot", ""},
	{"web", "--type=renderer"}, {"web", "--remote-debugging-pipe"}, {"love", "^[^\x00]*love\x00"}, {"love", "^[^\x00]*love\x00"},
	{"godot", "--fixed-fps"}, {"godot", "--fixed-fps"}, {"godot", "^Xvfb"},
}

// excused are the refusals that a kill may bring.
var excused = regexp.MustCompile(restarting.String() + "|the engine broke after frame|booting again, to go back|is open in another Playhead server")

// arena is a server that is started again whenever it has been killed.
type arena struct {
	t       *testing.T
	env     []string
	answers map[string]*atomic.Int64
	// rounds counts those that have begun. Each client plays stepsEach in each, and something is killed meanwhile.
	rounds atomic.Int64

	// mu is held from a kill of the server until the next serves.
	mu         sync.Mutex
	server     *exec.Cmd
	url, token string
	deaths     int
}

func (a *arena) start() {
	a.server = playhead(a.t, "--http", ":0", "--no-viewer")
	a.server.Env = append(a.server.Env, a.env...)
	a.url, a.token = startHTTP(a.t, a.server)
}

func (a *arena) address() (url, token string, deaths int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.url, a.token, a.deaths
}

func TestEveryEngineWhileEverythingIsKilled(t *testing.T) {
	needTime(t)
	// Whatever outlives its parent becomes this process's child, and so is seen.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) }()
	temp, err := os.MkdirTemp("/tmp", "load") // short, so that sockets go here too
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	a := &arena{t: t, answers: map[string]*atomic.Int64{}, env: []string{"TMPDIR=" + temp, "PLAYHEAD_STATE_DIR=" + t.TempDir()}}
	for _, engine := range loadedEngines {
		a.answers[engine.backend] = new(atomic.Int64)
	}
	a.start()

	deadline, ok := t.Deadline()
	if !ok {
		deadline = time.Now().Add(time.Hour)
	}
	ctx, cancel := context.WithDeadline(t.Context(), deadline.Add(-10*time.Second)) // in time to stop the server
	defer cancel()
	var playing sync.WaitGroup
	for i := range clientsEach * len(loadedEngines) {
		engine := loadedEngines[i%len(loadedEngines)]
		p := &survivor{arena: a, ctx: ctx, backend: engine.backend, value: engine.value, random: rand.New(rand.NewPCG(2, uint64(i))), seen: map[int]any{}}
		playing.Go(func() {
			if err := p.run(i); err != nil {
				t.Errorf("client %d on %s: %v", i, p.backend, err)
				cancel()
			}
		})
	}
	random := rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0))
	for round, i := range random.Perm(len(victims)) {
		before := (round + 1) * clientsEach * stepsEach
		for backend := range a.answers {
			a.awaitAnswers(ctx, backend, before)
		}
		a.rounds.Add(1)
		a.awaitAnswers(ctx, cmp.Or(victims[i].backend, "pico8"), before+random.IntN(clientsEach*stepsEach/2))
		a.kill(ctx, victims[i], random)
	}
	a.rounds.Add(1)
	playing.Wait()

	_ = a.server.Process.Signal(os.Interrupt)
	if err := a.server.Wait(); err != nil {
		t.Errorf("after an interrupt: %v", err)
	}
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		for reaped := 1; reaped > 0; {
			reaped, _ = syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		}
		files, _ := os.ReadDir(temp)
		processes := descendants(os.Getpid(), ".")
		if len(files)+len(processes) == 0 {
			return
		} else if time.Since(began) > 30*time.Second {
			t.Fatalf("left over: the files %v, the processes %v", files, processes)
		}
	}
}

// awaitAnswers goes by a count rather than by time, so that a slow machine only makes the test longer.
func (a *arena) awaitAnswers(ctx context.Context, backend string, count int) {
	for a.answers[backend].Load() < int64(count) && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}

func (a *arena) kill(ctx context.Context, v victim, random *rand.Rand) {
	if ctx.Err() != nil {
		return
	}
	a.t.Logf("%s: killing %q", time.Now().Format(time.TimeOnly), v)
	if v.backend == "" {
		a.mu.Lock()
		defer a.mu.Unlock()
		_, _ = a.server.Process.Kill(), a.server.Wait()
		a.deaths++
		a.start()
		return
	}
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) { // it may be on its way back from an earlier kill
		found := descendants(a.server.Process.Pid, "\x00builtin\x00"+v.backend+"\x00$")
		if len(found) > 0 && v.command != "" {
			found = descendants(found[0], v.command)
		}
		if len(found) > 0 && syscall.Kill(found[random.IntN(len(found))], syscall.SIGKILL) == nil {
			return
		}
	}
}

// descendants returns those of a process whose command lines match.
func descendants(pid int, pattern string) (pids []int) {
	for _, child := range childrenOf(pid) {
		if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", child)); regexp.MustCompile(pattern).Match(command) {
			pids = append(pids, child)
		}
		pids = append(pids, descendants(child, pattern)...)
	}
	return pids
}

// survivor plays one demo at random, and remembers each answer.
type survivor struct {
	*arena
	ctx            context.Context
	backend, value string
	random         *rand.Rand

	client *mcp.ClientSession
	// deathsSeen are the server's, when the client connected.
	deathsSeen int
	id         string
	// answered is the last frame that was, and mostAt the last that may have run.
	answered, mostAt int
	seen             map[int]any
}

type survivorResult struct {
	SessionID  string `json:"session_id"`
	Frame      int
	State      string
	Incomplete bool
	Values     map[string]any
	Drift      any
	Changes    []struct {
		Frame  int
		Values map[string]any
	}
}

// call returns errInterrupted for an answer that says to try again, and for none from a server that was killed.
func (p *survivor) call(verb string, args arguments) (got survivorResult, err error) {
	if p.client == nil {
		var url, token string
		url, token, p.deathsSeen = p.address()
		transport := &mcp.StreamableClientTransport{Endpoint: url, MaxRetries: -1, HTTPClient: &http.Client{Transport: withToken(token)}}
		p.client, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.ctx, transport, nil)
	}
	var result *mcp.CallToolResult
	if err == nil {
		result, err = p.client.CallTool(p.ctx, &mcp.CallToolParams{Name: "game_" + verb, Arguments: args})
	}
	if _, _, deaths := p.address(); err != nil && deaths > p.deathsSeen {
		p.hangUp()
		return got, errInterrupted
	} else if err != nil {
		return got, fmt.Errorf("%s got no answer: %w", verb, err)
	}
	switch text := []byte(result.Content[0].(*mcp.TextContent).Text); {
	case result.IsError && excused.Match(text):
		p.t.Logf("%s %s: %.200s", p.backend, verb, bytes.TrimSpace(text))
		return got, errInterrupted
	case result.IsError || json.Unmarshal(text, &got) != nil || got.Drift != nil:
		return got, fmt.Errorf("%s: %s", verb, text)
	case verb != "boot" && (got.Incomplete || got.State == "loading"):
		return got, errInterrupted
	}
	return got, nil
}

func (p *survivor) hangUp() {
	if p.client != nil {
		_ = p.client.Close() // it fails if the server has gone
	}
	p.client = nil
}

// run plays a round before the first kill and one after the last, and then checks every answer.
func (p *survivor) run(seed int) error {
	defer p.hangUp()
	got, err := p.call("boot", arguments{"path": "demo", "backend": p.backend, "seed": seed, "screenshot": false})
	p.id = got.SessionID
	for step := 0; err == nil && step < (len(victims)+2)*stepsEach; step++ {
		for p.rounds.Load() < int64(step/stepsEach) && p.ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		if p.random.IntN(100) == 0 {
			err = p.persist(p.checkPast)
		}
		err = cmp.Or(err, p.persist(p.step))
	}
	if err != nil {
		return err
	}
	return p.persist(p.checkPast)
}

func (p *survivor) persist(try func() error) error {
	for {
		if err := try(); !errors.Is(err, errInterrupted) {
			return err
		}
	}
}

func (p *survivor) step() error {
	const frames = 2 // so that a trace gives every change
	p.mostAt += frames
	got, err := p.call("step", arguments{
		"session_id": p.id, "buttons": []string{"left", "right"}[p.random.IntN(2)], "frames": frames, "watch": p.value, "screenshot": p.random.IntN(30) == 0,
	})
	if err != nil {
		return err
	}
	if got.SessionID != p.id || got.Frame < p.answered+frames || got.Frame > p.mostAt {
		return fmt.Errorf("a step of %s after frame %d gave %+v", p.id, p.answered, got)
	}
	p.answered, p.mostAt, p.seen[got.Frame] = got.Frame, got.Frame, got.Values[p.value]
	p.answers[p.backend].Add(1)
	return nil
}

// checkPast holds every answer against a replay.
func (p *survivor) checkPast() error {
	got, err := p.call("trace", arguments{"session_id": p.id, "watch": p.value})
	if err != nil {
		return err
	}
	for frame, want := range p.seen {
		next := sort.Search(len(got.Changes), func(i int) bool { return got.Changes[i].Frame > frame })
		if now := got.Changes[next-1].Values[p.value]; now != want {
			return fmt.Errorf("frame %d of %s was answered with %v, and now has %v", frame, p.id, want, now)
		}
	}
	return nil
}
