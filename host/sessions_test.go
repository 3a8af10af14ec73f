package host

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func TestClientsKeepToTheirOwnSessions(t *testing.T) {
	t.Parallel()
	server := listen(t, startHost(t, Config{}))
	first := dial(t, newClient(nil), over(server), withSessions)
	second := dial(t, newClient(nil), over(server), withSessions)
	unknown := dial(t, newClient(nil), over(server), sessionlessProtocol)

	first.call("toy_open", nil)
	first.call("toy_open", nil)
	second.refused("toy_add", nil, "there is no session yet; start one with toy_open")
	second.call("toy_open", nil)
	unknown.call("toy_open", nil)
	unknown.refused("toy_add", nil, "session_id is required")
	equal(t, "first", first.call("toy_add", nil).ID, "s2")
	equal(t, "second", second.call("toy_add", nil).ID, "s3")
	equal(t, "unknown", unknown.call("toy_add", args{"session_id": "s4"}).ID, "s4")
	equal(t, "listed", [3]int{first.call("toy_info", nil).Listed, second.call("toy_info", nil).Listed, unknown.call("toy_info", nil).Listed}, [3]int{2, 1, 0})

	first.call("toy_close", nil)
	equal(t, "after closing", first.call("toy_add", args{"session_id": nil}).ID, "s1")
	first.refused("toy_add", args{"session_id": "s2"}, `there is no open session "s2"; yours are s1`)
	first.refused("toy_add", args{"session_id": 1}, `there is no open session "1"`)
}

func TestSessionsAreCountedAndNumberedAcrossPlugins(t *testing.T) {
	t.Parallel()
	a := stdioAgent(t, startHost(t, Config{Plugins: []Plugin{testPlugin("toy"), testPlugin("live")}}))
	for i := range MaxSessions {
		equal(t, "id", a.call([]string{"toy_open", "live_open"}[i%2], nil).ID, fmt.Sprint("s", i+1))
	}
	a.refused("toy_open", nil, "128 sessions are open, which is the most; close one first, such as s")
	a.refused("toy_add", args{"session_id": "s2"}, `there is no open session "s2"`)
	a.call("live_close", nil)
	equal(t, "id", a.call("toy_open", nil).ID, "s129")
}

func TestSilentClientsSessionsAreClosedAfterADay(t *testing.T) {
	t.Parallel()
	clock := clockwork.NewFakeClock()
	h := startHost(t, Config{Clock: clock})
	server := listen(t, h)
	local := stdioAgent(t, h)
	talker := dial(t, newClient(nil), over(server), withSessions)
	silent := dial(t, newClient(nil), over(server), withSessions)
	unknown := dial(t, newClient(nil), over(server), sessionlessProtocol)
	for _, a := range []agent{local, talker, silent, unknown, unknown} {
		a.call("toy_open", nil)
	}
	log := record(t, h)

	clock.Advance(idleTime - time.Hour)
	if err := talker.Ping(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	unknown.call("toy_add", args{"session_id": "s5"})
	equal(t, "closed early", strings.Count(log(), "Closed"), 0)
	eventually(t, "two sessions are closed", func() bool {
		clock.Advance(time.Minute)
		return strings.Count(log(), "Closed") >= 2
	})

	for _, id := range []string{"s3", "s4"} {
		local.refused("toy_add", args{"session_id": id}, "session "+id+" was closed: its client was silent for a day")
	}
	local.call("toy_add", nil)
	talker.call("toy_add", nil)
	unknown.call("toy_add", args{"session_id": "s5"})
	silent.refused("toy_info", nil, "protocol error")
}

// record subscribes to events, and returns what gives their kinds so far.
func record(t *testing.T, h *Host) (log func() string) {
	var mu sync.Mutex
	var kinds []string
	t.Cleanup(h.Subscribe(func(_ string, event *pluginpb.Event) {
		mu.Lock()
		defer mu.Unlock()
		kinds = append(kinds, strings.TrimPrefix(fmt.Sprintf("%T", event.Kind), "*pluginpb.Event_"))
	}))
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(kinds, " ")
	}
}

func TestFramesComeOnlyWhileWatched(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{})
	a := stdioAgent(t, h)
	show := args{"record": "show"}
	log := record(t, h)
	a.call("toy_open", nil)
	a.call("toy_add", show)
	equal(t, "unwatched", log(), "Open Status Log Figures")

	log = record(t, h)
	stop := h.Watch("s1")
	eventually(t, "the first frame comes", func() bool { return log() == "Open Status Frame" })
	equal(t, "action", h.Act(t.Context(), "toy", "s1", "add", []byte(`{"n":3,"record":"show"}`)).Text, `{"id":"s1","sum":3}`)
	eventually(t, "the next frame and the input come", func() bool {
		return strings.Count(log(), "Frame") == 2 && strings.Contains(log(), "Input")
	})
	equal(t, "unknown action", h.Act(t.Context(), "toy", "s1", "seek", nil).Text, `toy does not offer "seek"`)

	restart(a, h, 0)
	eventually(t, "the restored session shows its frame", func() bool { return strings.Count(log(), "Frame") == 3 })

	stop()
	eventually(t, "frames stop", func() bool {
		before := strings.Count(log(), "Frame")
		a.call("toy_add", show)
		time.Sleep(100 * time.Millisecond) // a frame is sent after the call has answered
		return strings.Count(log(), "Frame") == before
	})
}

func TestAWatchOutlastsASleep(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{StateDir: t.TempDir()})
	stdioAgent(t, h).call("toy_open", nil)
	stop := h.Watch("s1")
	if err := errors.Join(h.sleep(t.Context(), "s1"), h.Resume(t.Context(), "s1")); err != nil {
		t.Fatal(err)
	}
	if !h.IsWatched() {
		t.Fatal("the resumed session is not watched")
	}
	log := record(t, h)
	eventually(t, "frames come", func() bool {
		h.Act(t.Context(), "toy", "s1", "add", []byte(`{"record":"show"}`))
		return strings.Contains(log(), "Frame")
	})
	stop()
	equal(t, "watched after the stop", h.IsWatched(), false)
	defer h.Watch("s1")()
	equal(t, "watched anew", h.IsWatched(), true)
}

func TestTheViewerLendsNoRootToABoot(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{})
	open, _ := h.offerNamed("toy_open")
	h.call(t.Context(), open, nil, caller{root: func(context.Context) (string, bool) { return "/games", true }})
	h.Act(t.Context(), "toy", "s1", "add", nil)
	h.mu.Lock()
	defer h.mu.Unlock()
	equal(t, "the root for a client with no identity", h.roots[""], "/games")
}
