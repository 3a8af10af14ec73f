package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestKilledPluginLosesNothingThatWasAnswered(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{})
	a := stdioAgent(t, h)
	a.call("toy_open", nil)
	for round := 1; round <= 4; round++ {
		pid := a.call("toy_info", nil).Pid
		end := a.begin(args{"session_id": "another"})
		// A long entry is still on its way when the short result has arrived.
		equal(t, "sum", a.call("toy_add", args{"n": 1, "padding": 2 << 20}).Sum, round)
		kill(t, pid)
		contains(t, end(), "during toy_wait; it is being restarted and its sessions are restored")
	}
	equal(t, "sum", a.call("toy_add", args{"n": 1, "record": "compact"}).Sum, 5)
	a.refused("toy_do", args{"what": "crash"}, "the toy plugin crashed (panic: in a goroutine) during toy_do")
	equal(t, "sum", a.call("toy_add", nil).Sum, 5)
	equal(t, "next id", a.call("toy_open", nil).ID, "s2")
	equal(t, "status", h.Status().Backends[0], BackendStatus{"toy", "1.2", "running", 5, "the toy plugin crashed (panic: in a goroutine)"})
}

func TestSessionsThatCannotBeRestoredAreLost(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{Plugins: []Plugin{testPlugin("toy"), testPlugin("live")}})
	a := stdioAgent(t, h)
	for _, record := range []string{"", "fail", "crash"} {
		a.call("toy_open", nil)
		a.call("toy_add", args{"n": 4, "record": record})
	}
	restart(a, h, 0)
	// It stays the default, so that a call meant for it never reaches s1.
	for range 2 {
		a.refused("toy_add", nil, "session s3 was lost when the toy plugin restarted (each time it was restored, the toy plugin exited (exit status 5))")
	}
	a.refused("toy_add", args{"session_id": "s2"}, "(restoring it failed: the file is gone); start another, or give a session_id such as s1")
	equal(t, "sum", a.call("toy_add", args{"session_id": "s1"}).Sum, 4)
	equal(t, "restarts", h.Status().Backends[0].Restarts, 1+maxStrikes)

	a.call("live_open", nil)
	restart(a, h, 1)
	a.refused("live_add", nil, "session s4 was lost when the live plugin restarted")
	a.refused("live_add", nil, "there is no session yet")
}

func TestTheLongestWaitIsRestoredFirst(t *testing.T) {
	b, p := &backend{host: &Host{sessions: map[string]*session{}}}, &process{}
	now := time.Now()
	for i, wanted := range []time.Time{{}, now.Add(-time.Minute), now, {}} {
		id := fmt.Sprint("s", i+1)
		b.host.sessions[id] = &session{id: id, number: i + 1, backend: b, wanted: wanted}
	}
	var order string
	for s := b.nextToRestore(p); s != nil; s = b.nextToRestore(p) {
		s.process, order = p, order+s.id
	}
	equal(t, "order", order, "s2s3s4s1")
}

func impatient(l *limits) { l.work, l.grace = time.Second, 200*time.Millisecond }

func TestHandlerThatIgnoresItsDeadlineRestartsThePlugin(t *testing.T) {
	t.Parallel()
	h := startHost(t, limitsWith(impatient))
	a := stdioAgent(t, h)
	a.refused("toy_wait", args{"how": "stubborn"}, "the toy plugin was frozen (toy_wait did not stop when its time was up)")
	eventually(t, "it is back", func() bool { return h.Status().Backends[0].State == "running" })

	// The same goes for one whose client has stopped waiting.
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	_, _ = a.CallTool(ctx, &mcp.CallToolParams{Name: "toy_wait", Arguments: args{"how": "stubborn"}})
	eventually(t, "it restarts again", func() bool { return h.Status().Backends[0].Restarts == 2 })
}

func TestOverdueCallLetsOthersFinish(t *testing.T) {
	t.Parallel()
	h := startHost(t, limitsWith(impatient))
	a := stdioAgent(t, h)
	overdue := a.begin(args{"how": "stubborn"})
	other := a.begin(args{"millis": 2000, "ask": 30_000})
	contains(t, overdue(), "toy_wait did not answer in time")
	equal(t, "the other call", other(), `{"incomplete":false}`)
	eventually(t, "the plugin restarts", func() bool { return h.Status().Backends[0].Restarts == 1 })
}

func TestPluginThatKeepsCrashingBacksOffAndRecovers(t *testing.T) {
	t.Parallel()
	marker := filepath.Join(t.TempDir(), "broken")
	config := limitsWith(func(l *limits) { l.work = 400 * time.Millisecond })
	config.Plugins = []Plugin{testPlugin("toy")}
	config.Plugins[0].Env = append(config.Plugins[0].Env, "TOY_BROKEN_IF="+marker)
	h := startHost(t, config)
	a := stdioAgent(t, h)
	if err := os.WriteFile(marker, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	began := time.Now()
	restart(a, h, 0)
	eventually(t, "it has been tried four times", func() bool { return h.Status().Backends[0].Restarts > 4 })
	if waited := time.Since(began); waited < 7*firstBackOff {
		t.Errorf("four starts took only %v", waited)
	}
	a.refused("toy_info", nil, "(last failure: the toy plugin exited (exit status 4) while starting)")
	_ = os.Remove(marker)
	eventually(t, "it is back", func() bool { return h.Status().Backends[0].State == "running" })
	a.call("toy_info", nil)
}

func TestBadPluginsStopNothingElse(t *testing.T) {
	t.Parallel()
	misnamed := testPlugin("toy")
	misnamed.Name = "other"
	h := startHost(t, Config{Plugins: []Plugin{
		testPlugin("toy"), testPlugin("toy"), testPlugin("broken"), testPlugin("future"), misnamed,
		{Name: "missing", Path: filepath.Join(t.TempDir(), "missing")},
	}})
	stdioAgent(t, h).call("toy_info", nil)
	for i, want := range []string{
		"the name toy is in use",
		"the broken plugin exited (exit status 3: no licence file) while starting",
		"the future plugin speaks version 2 of the protocol, and this Playhead speaks 1",
		`it calls itself "toy"`,
		"the missing plugin could not be started",
	} {
		status := h.Status().Backends[i+1]
		equal(t, status.Name, status.State, "failed")
		contains(t, status.Error, want)
	}

	config := limitsWith(func(l *limits) { l.start = 100 * time.Millisecond })
	config.Plugins = []Plugin{testPlugin("silent")}
	equal(t, "silent", startHost(t, config).Status().Backends[0].Error, "the silent plugin did not start within 100ms")

	config = limitsWith(func(l *limits) { l.start, l.lag = time.Hour, 100*time.Millisecond })
	config.Plugins = []Plugin{testPlugin("silent"), testPlugin("toy")}
	h = startHost(t, config)
	equal(t, "beside another", h.Status().Backends[0].Error, "the silent plugin had not started 100ms after another had")
	stdioAgent(t, h).call("toy_info", nil)
}

func TestLongLinesOfOutputDoNotBlockAPlugin(t *testing.T) {
	t.Parallel()
	stdioAgent(t, startHost(t, Config{})).call("toy_do", args{"what": "shout"})
}

func TestEveryCallIsAnsweredWhilePluginsDie(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{})
	server := listen(t, h)
	killer := stdioAgent(t, h)
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for range 6 {
		a := dial(t, newClient(nil), over(server), withSessions)
		id := a.call("toy_open", nil).ID
		clients.Go(func() {
			// An unanswered call may or may not have counted.
			for answered, tried := 0, 1; ctx.Err() == nil; tried++ {
				text, isError := a.try("toy_add", args{"n": 1})
				if isError && strings.Contains(text, "it is being restarted") {
					continue
				}
				got := decodeAnswer(text)
				if got.ID != id || got.Sum <= answered || got.Sum > tried {
					t.Errorf("%s, at %d after %d calls, got %s", id, answered, tried, text)
					return
				}
				answered = got.Sum
			}
		})
	}
	for range 5 {
		restart(killer, h, 0)
	}
}
