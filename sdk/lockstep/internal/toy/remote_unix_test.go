//go:build unix

package toy_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"
)

// An engine is killed or frozen during a call or between two, and may be the session's own or a parked one.
func TestNoAnsweredFrameIsLostWithAnEngine(t *testing.T) {
	t.Parallel()
	a, random := boot(t, with{"boot_ms": 20, "frame_us": 200, "patience_ms": 500}), rand.New(rand.NewPCG(1, 1))
	frame, harmed := 0.0, map[int]bool{}
	for round := range 25 {
		signal, delay := syscall.SIGKILL, time.Duration(random.IntN(30))*time.Millisecond
		if round%5 == 0 {
			signal = syscall.SIGSTOP
		}
		struck := make(chan struct{})
		time.AfterFunc(delay, func() {
			defer close(struck)
			var pid int
			messages := a.messages()
			// It has only just had a message, so the id is still its own.
			if _, _ = fmt.Sscan(messages[len(messages)-1], &pid); pid > 0 && !harmed[pid] {
				harmed[pid] = true
				_ = syscall.Kill(pid, signal)
			}
		})
		got, text := a.attempt("step", with{"buttons": "right", "frames": 1 + random.IntN(150), "watch": "x"})
		<-struck
		if got == nil && !strings.Contains(text, "the engine broke") {
			t.Fatal(text)
		} else if got != nil {
			frame = got["frame"].(float64)
		}
		if now := a.call("read", with{"globals": "x"}); fmt.Sprint(now) != fmt.Sprintf("map[values:map[x:%v]]", frame) {
			t.Fatalf("%s was answered, and now it is %v", text, now)
		}
	}
	if len(harmed) < 10 {
		t.Errorf("only %d engines were struck", len(harmed))
	}
}
