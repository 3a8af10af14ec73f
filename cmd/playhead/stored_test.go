package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host/store"
)

// summingCart's h depends on every input and every edit of e before its frame.
const summingCart = cartHeader + "h=1 e=0\nfunction _update() h=(h*3+btn()+e)%9973 end\n"

// answered is what a client has been told of a place in its session.
type answered struct{ branch, frame, h, e int }

// player plays one session at random, through host after host.
type player struct {
	id     string
	random *rand.Rand
	told   []answered
	// checked counts those that a later host has been seen to have.
	checked int
}

// try returns false once the host is gone.
func (p *player) try(t *testing.T, session *mcp.ClientSession, name string, args arguments) (at answered, ok bool) {
	args["session_id"] = p.id
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return at, false
	}
	text := result.Content[0].(*mcp.TextContent).Text
	var got struct {
		Branch, Frame int
		Values        json.RawMessage
	}
	if json.Unmarshal([]byte(text), &got) != nil || result.IsError || strings.Contains(text, "drift") || strings.Contains(text, "store") {
		t.Errorf("%s %v: %s", name, args, text)
		return at, false
	}
	at.branch, at.frame = got.Branch, got.Frame
	_ = json.Unmarshal(got.Values, &[]*int{&at.h, &at.e}) // those of an eval
	return at, true
}

func (p *player) check(t *testing.T, session *mcp.ClientSession) bool {
	for ; p.checked < len(p.told); p.checked++ {
		want := p.told[p.checked]
		_, ok := p.try(t, session, "game_seek", arguments{"branch": want.branch, "frame": want.frame, "screenshot": false})
		got, isUp := p.try(t, session, "game_eval", arguments{"code": "return h,e", "keep": false, "screenshot": false})
		if !ok || !isUp {
			return false
		}
		if got.frame != want.frame || want.h != 0 && got.h != want.h || got.e < want.e { // a later edit is part of the same frame
			t.Errorf("%s was told %+v, and now has %+v", p.id, want, got)
		}
	}
	return true
}

// mostCalls is how many a player makes of one host. The kill comes after fewer than that in all.
const mostCalls = 10

func (p *player) play(t *testing.T, session *mcp.ClientSession, answers chan<- struct{}) {
	for calls, ok := 0, p.check(t, session); ok && calls < mostCalls; calls++ {
		var at answered
		switch n := p.random.IntN(10); {
		case n < 3:
			at, ok = p.try(t, session, "game_eval", arguments{"code": "e+=1 return h,e", "screenshot": false})
		case n == 3 && len(p.told) > 0:
			past := p.told[p.random.IntN(len(p.told))]
			at, ok = p.try(t, session, "game_seek", arguments{"branch": past.branch, "frame": past.frame, "screenshot": false})
		default:
			at, ok = p.try(t, session, "game_step", arguments{"frames": 1 + p.random.IntN(50), "buttons": []string{"left", "x"}[n%2], "screenshot": false})
		}
		if ok {
			p.told = append(p.told, at)
			answers <- struct{}{}
		}
	}
}

func TestNothingAnsweredIsLostWhenTheHostIsKilled(t *testing.T) {
	t.Parallel()
	const kills, clients = 100, 3
	s, random := newTerminal(t), rand.New(rand.NewPCG(1, 1))
	first := s.agent()
	first.write("a.p8", summingCart)
	var players []*player
	for i := range clients {
		id := first.call("game_boot", arguments{"path": "a.p8"}).json["session_id"].(string)
		players = append(players, &player{id: id, random: rand.New(rand.NewPCG(2, uint64(i)))})
	}
	_ = first.Close()
	_ = os.Remove(filepath.Join(s.root, "a.p8")) // a session has its files as first read
	for round := 0; round <= kills && !t.Failed(); round++ {
		cmd := s.command("--no-viewer", "--http", ":0")
		url, token := startHTTP(t, cmd)
		var ready, playing sync.WaitGroup
		ready.Add(clients)
		answers := make(chan struct{}, clients*mostCalls)
		for _, p := range players {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
				&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken(token)}, MaxRetries: -1}, nil)
			if err != nil {
				t.Fatal(err)
			}
			playing.Go(func() {
				defer session.Close()
				if round == kills {
					p.checked = 0
				}
				if round%4 > 0 || round == kills { // the other kills come during a resume
					p.check(t, session)
				}
				if ready.Done(); round < kills {
					ready.Wait()
					p.play(t, session, answers)
				}
			})
		}
		ready.Wait()
		go func() {
			playing.Wait()
			close(answers)
		}()
		for range random.IntN(mostCalls) {
			<-answers
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		_, _ = cmd.Process.Kill(), cmd.Wait()
		for range answers { // until the players have stopped
		}
	}
	for _, p := range players {
		if t.Logf("%s was answered %d times", p.id, len(p.told)); p.checked < max(len(p.told), kills/2) {
			t.Errorf("only %d were checked", p.checked)
		}
	}
}

func TestAStoredSessionIsOfferedResumedAndRemoved(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	a := s.agent()
	a.call("game_boot", arguments{"path": "demo", "seed": 1})
	before := a.call("game_step", arguments{"frames": 30, "buttons": "right"})
	a.call("game_boot", arguments{"path": "demo"})
	_ = a.Close()

	a = s.agent()
	a.fail("pico8_step", nil, "resume it: ", "s1 (demo.p8, frame 30)")
	a.fail("game_step", nil, "s2 (demo.p8, frame 0)")
	a.call("game_sessions", nil, `"sessions":[],"stored":[{"session_id":"s`, `"session_id":"s1","backend":"pico8","title":"demo.p8","frame":30,"state":"ready"`)
	a.call("game_screen", arguments{"session_id": "s1"}, before.json["screen"].(string))
	a.call("pico8_step", nil, `"session_id":"s1","frame":31`)
	if left := a.call("pico8_shutdown", arguments{"session_id": "s2"}); strings.Contains(left.text, "s2") {
		t.Error(left.text)
	}
	a.call("game_shutdown", nil, `{"sessions":[]}`)
	a.fail("game_screen", arguments{"session_id": "s1"}, `there is no open session "s1"`)
	a.call("game_boot", arguments{"path": "demo"}, `"session_id":"s3"`)
	if other := s.agent("--root", t.TempDir()).call("game_sessions", nil); other.text != `{"sessions":[]}` {
		t.Errorf("another project has %s", other.text)
	}
}

func TestTwoServersAndTheShellShareAProject(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	a, b := s.agent(), s.agent()
	a.call("game_boot", arguments{"path": "demo"}, `"s1"`)
	b.call("game_boot", arguments{"path": "demo"}, `"s2"`)
	b.fail("game_step", arguments{"session_id": "s1"}, fmt.Sprintf("open in another Playhead server (process %d)", a.pid))
	b.fail("game_shutdown", arguments{"session_id": "s1"}, "another Playhead server")
	b.call("game_sessions", nil, `"elsewhere":[{"session_id":"s1"`)

	s.call("step", 2, "s1 (demo.p8, frame 0)")
	s.call("step --session-id s1 --frames 4", 0, `"frame":4,`)
	a.call("game_step", nil, `"session_id":"s1","frame":5,`)

	// The shell's own goes to a server that names it, and the shell follows it there.
	s.call("boot --path demo", 0, `"s3"`)
	b.call("game_step", arguments{"session_id": "s3"}, `"frame":1,`)
	s.call("step", 0, `"session_id":"s3","frame":2,`)
	_ = b.Close()
	s.call("step", 0, `"session_id":"s3","frame":3,`)
}

func TestPlayGoesOnWithoutAStore(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(state string) error{
		"not a directory":                  func(state string) error { return os.WriteFile(state, nil, 0o600) },
		"format 99, from a newer Playhead": func(state string) error { return os.CopyFS(state, fstest.MapFS{"format": {Data: []byte("99\n")}}) },
	} {
		s := newTerminal(t)
		if err := spoil(s.state); err != nil {
			t.Fatal(err)
		}
		a := s.agent()
		a.call("game_boot", arguments{"path": "demo"}, `"not_stored":"play goes on`, want)
		a.call("game_step", nil, `"frame":1,`, `"not_stored"`)
		s.call("boot --path demo", 0, `"not_stored"`, `"pictures":["`)
		if s.call("step --no-screenshot", 0, `"frame":1,`); strings.HasPrefix(want, "format") {
			a.fail("game_step", arguments{"session_id": "s7"}, want)
			if entries, _ := os.ReadDir(s.state); len(entries) != 1 {
				t.Errorf("the newer store now has %v", entries)
			}
		}
	}
}

// The sample is never saved again: it stands for the sessions that users already have.
func TestTheSampleOfFormat1Opens(t *testing.T) {
	t.Parallel()
	s := newTerminal(t)
	if err := os.CopyFS(s.state, os.DirFS("../../testdata/store/format1")); err != nil {
		t.Fatal(err)
	}
	a := s.agent()
	a.call("game_debug", arguments{"session_id": "s1", "action": "stack"}, `"frame":26,`, `"state":"break"`, `"branch":1`, `"line":5,`, `"breakpoints":[{"at":"a.p8:5"}]`)
	a.call("game_read", arguments{"globals": "said"}, `"hi"`)
	a.call("game_debug", arguments{"action": "clear"})
	a.call("game_seek", arguments{"branch": 0}, `"frame":40,`)
	if got := a.call("game_read", arguments{"globals": []string{"x", "#long"}}, `{"x":1030,"#long":20000}`); strings.Contains(got.text, "drift") {
		t.Error(got.text)
	}
}

// BenchmarkStoring gives what keeping sessions costs, each as a ratio from calls that take turns.
func BenchmarkStoring(b *testing.B) {
	b.Run("step", func(b *testing.B) {
		stored, unstored := newTerminal(b), newTerminal(b)
		_ = os.WriteFile(unstored.state, nil, 0o600)
		agents, times := []*mcpAgent{stored.agent(), unstored.agent()}, [2][]time.Duration{}
		for _, a := range agents {
			a.call("game_boot", arguments{"path": "demo", "seed": 1})
		}
		// The one without a store says so in each result, which a call that stores nothing measures.
		var idle [2][]time.Duration
		for b.Loop() {
			for i, a := range agents {
				times[i] = append(times[i], a.timeOf("game_step", arguments{"screenshot": false}))
				idle[i] = append(idle[i], a.timeOf("game_screen", arguments{"screenshot": false}))
			}
		}
		b.ReportMetric(median(times[0])/(median(times[1])-median(idle[1])+median(idle[0])), "stored/unstored")
	})
	b.Run("start", func(b *testing.B) {
		terminals, times := []*terminal{newTerminal(b), newTerminal(b)}, [2][]time.Duration{}
		for range 1000 {
			session, err := store.At(terminals[0].state).Create(0, store.About{Backend: "pico8", Root: terminals[0].root}, store.Holder{})
			if err != nil {
				b.Fatal(err)
			}
			session.Close()
		}
		for b.Loop() {
			for i, s := range terminals {
				began := time.Now()
				a := s.agent()
				a.call("game_boot", arguments{"path": "demo"})
				times[i] = append(times[i], time.Since(began))
				_ = a.Close()
			}
		}
		b.ReportMetric((median(times[0])-median(times[1]))/1e6, "ms-more")
	})
	b.Run("resume", func(b *testing.B) {
		var times [2][]time.Duration
		for b.Loop() {
			s := newTerminal(b)
			a := s.agent()
			a.call("game_boot", arguments{"path": "demo", "seed": 1})
			times[1] = append(times[1], a.timeOf("game_step", arguments{"frames": 36_000, "buttons": "right"}))
			_ = a.Close()
			times[0] = append(times[0], s.agent().timeOf("game_screen", arguments{"session_id": "s1"}))
		}
		b.ReportMetric(median(times[0])/median(times[1]), "resume/step")
	})
}
