package sdk

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestWorkRunsInOrderAndCanLeaveTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closedWith []int
		sessions := NewSessions(SessionConfig[[]int]{Close: func(s *Session[[]int], _ CloseReason) { closedWith = s.State }})
		s, _ := sessions.Open(&tool.Call{}, SessionInfo{}, nil)
		errs := make([]error, 5)
		for i := range errs {
			patience := time.Hour
			if i == 2 {
				patience = time.Second
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			go func() {
				errs[i] = s.Do(ctx, func() error {
					time.Sleep(time.Minute)
					if i == 3 {
						panic("oops")
					}
					s.State = append(s.State, i)
					return nil
				})
			}()
			synctest.Wait()
		}
		if err := s.Close(t.Context()); err != nil || !slices.Equal(closedWith, []int{0, 1, 4}) {
			t.Errorf("closed with %v, %v", closedWith, err)
		}
		synctest.Wait()
		wantError(t, errs[2], "session s1 was busy")
		wantError(t, errs[3], "internal error in session s1: oops")
		wantError(t, s.Do(t.Context(), nil), "session s1 is closed")
	})
}

func TestDefaultSessionIsTheCallersNewest(t *testing.T) {
	sessions := NewSessions(SessionConfig[int]{Opener: "toy_boot"})
	defer sessions.CloseAll(t.Context())
	first, second, unknown := &tool.Call{Client: "c1"}, &tool.Call{Client: "c2"}, &tool.Call{}
	for range 10 {
		_, _ = sessions.Open(first, SessionInfo{}, 0)
	}
	_, _ = sessions.Open(unknown, SessionInfo{}, 0)

	if s, err := sessions.Find(first, ""); err != nil || s.ID != "s10" {
		t.Errorf("got %v, %v; want s10", s, err)
	}
	if s, err := sessions.Find(second, "s3"); err != nil || s.ID != "s3" {
		t.Errorf("got %v, %v; want s3", s, err)
	}
	if len(sessions.List(second))+len(sessions.List(unknown)) != 0 {
		t.Error("a client was shown sessions that may be another's")
	}
	_, err := sessions.Find(second, "")
	wantError(t, err, "there is no session yet; start one with toy_boot")
	_, err = sessions.Find(unknown, "")
	wantError(t, err, "bad arguments: session_id is required")
	_, err = sessions.Find(first, "s99")
	wantError(t, err, `there is no open session "s99"; yours are s1, s2,`)
}

func wantError(t *testing.T, err error, prefix string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), prefix) {
		t.Errorf("got %v, want %s", err, prefix)
	}
}
