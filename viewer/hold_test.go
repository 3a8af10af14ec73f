package viewer

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

func (r *rig) takeOver() *wireTab {
	r.t.Helper()
	tab := r.dial(r.token)
	tab.send(takeOverFirst)
	tab.expect(youDrive)
	return tab
}

func TestTheAgentWaitsWhileAPersonPlays(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("taps.p8", `taps=0 function _update() if (btnp(4)) taps+=1 end`)
	r.call("pico8_step", args{"frames": 10})
	tab := r.takeOver()
	other := r.dial(r.token)
	other.expect(`"driver":"other"`)
	other.send(takeOverFirst)
	other.expect("taken over already")

	for name, arguments := range map[string]args{"step": nil, "reset": nil, "shutdown": nil, "eval": {"code": "taps=9"}} {
		if got := r.try("pico8_"+name, arguments); !got.Refused || !strings.Contains(got.Text, "a person has taken over session s1") {
			t.Errorf("%s: %s", name, got.Text)
		}
	}
	for range 3 {
		tab.send(`{"type":"input","arguments":{"buttons":["o"]}}`)
		tab.send(`{"type":"input","arguments":{}}`)
	}
	tab.send(`{"type":"input","arguments":{"buttons":["jump"]}}`)
	tab.expect(`there is no button`)
	tab.send(`{"type":"hand_back"}`)
	tab.expect(noOneDrives)

	got := r.call("pico8_step", args{"watch": []string{"taps"}})
	if string(got.PersonPlayed) != fmt.Sprintf(`[{"from":11,"to":%d,"branch":0}]`, got.Frame-1) || string(got.Values) != `{"taps":3}` || got.TakenOver {
		t.Errorf("after the hand-back: %s", got.Text)
	}
	r.try("pico8_die", nil)
	if restored := r.call("pico8_screen", nil); restored.Frame != got.Frame || !r.holds("taps==3") {
		t.Errorf("replayed from the timeline: %s", restored.Text)
	}
}

func TestTakingOverCutsALongStepShort(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "pico8")
	r.bootCode("slow.p8", `function _update() printh("going") for i=1,30000 do end end`)
	stepped := make(chan answer)
	go func() { stepped <- r.try("pico8_step", args{"frames": 36000}) }()
	r.dial("").expect(`"text":"going"`)
	r.takeOver()
	if got := <-stepped; !got.Incomplete || !got.TakenOver {
		t.Errorf("%.200s", got.Text)
	}
	if got := r.call("pico8_screen", nil); !got.TakenOver {
		t.Errorf("a read meanwhile: %.200s", got.Text)
	}
}

func TestEveryAgentOfALiveAppGivesWay(t *testing.T) {
	t.Parallel()
	r := newRig(t, rigOptions{}, "okinawa")
	var app struct{ URL string }
	must(t, json.Unmarshal([]byte(r.call("okinawa_connect", args{"url": "demo"}).Text), &app))
	r.call("okinawa_connect", args{"url": app.URL})
	held := make(chan answer)
	go func() { held <- r.try("okinawa_press_key", args{"session_id": "s1", "key": "a", "duration_ms": 60000}) }()
	watcher := r.dial("")
	watcher.send(watchFirst)
	watcher.expect(`"held":["a"]`)

	tab := r.takeOver()
	if got := <-held; !strings.Contains(got.Text, "cut short") {
		t.Errorf("the agent's long press: %s", got.Text)
	}
	if got := r.try("okinawa_press_key", args{"session_id": "s2", "key": "w"}); !strings.Contains(got.Text, "a person has taken over session s1") {
		t.Errorf("a key from the app's other session: %s", got.Text)
	}
	if got := r.call("okinawa_get_state", args{"session_id": "s2"}); !got.TakenOver {
		t.Errorf("a read meanwhile: %s", got.Text)
	}
	for _, key := range []string{"`", "f2", "h", "e", "l", "p", "enter"} {
		tab.send(`{"type":"input","arguments":{"keys":["` + key + `"]}}`)
		tab.send(`{"type":"input","arguments":{}}`)
	}
	tab.expect(`there is no key \"f2\"`)
	tab.expect(`help"`)
	tab.send(`{"type":"hand_back"}`)
	tab.expect(noOneDrives)
	if got := r.call("okinawa_view", args{"session_id": "s1"}); string(got.PersonPlayed) != `{"keys":6}` {
		t.Errorf("after the hand-back: %s", got.Text)
	}
}

func TestATakeOverEndsByItself(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		silence time.Duration
		end     func(*rig, *wireTab)
	}{
		"the tab closes":  {0, func(r *rig, tab *wireTab) { must(r.t, tab.socket.Close()) }},
		"the socket dies": {2 * time.Second, func(*rig, *wireTab) {}}, // it reads no more, so it answers no ping
		"the plugin restarts": {0, func(r *rig, tab *wireTab) {
			r.try("pico8_die", nil)
			tab.expect(noOneDrives)
		}},
		"the game fails": {0, func(r *rig, tab *wireTab) {
			tab.send(`{"type":"input","arguments":{"buttons":["x"]}}`)
			tab.expect("the game has stopped")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, rigOptions{silence: c.silence}, "pico8")
			r.bootCode("trap.p8", `function _update() if (btn(5)) oops() end`)
			tab := r.takeOver()
			tab.expect(`"frame":"15"`)
			c.end(r, tab)
			var got answer
			eventually(t, "the agent may act", func() bool {
				got = r.try("pico8_reset", nil)
				return !got.Refused
			})
			if !strings.HasPrefix(string(got.PersonPlayed), `[{"from":1,"to":`) {
				t.Errorf("the agent is not told: %s", got.Text)
			}
			r.takeOver()
		})
	}
}
