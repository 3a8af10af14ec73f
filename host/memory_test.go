package host

import (
	"slices"
	"testing"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func TestMemoryIsSharedByTheSteppedBackendsInUse(t *testing.T) {
	h := &Host{config: Config{Memory: 600}, sessions: map[string]*session{}}
	for _, verbs := range [][]string{{"step"}, {"step"}, {"step"}, nil} {
		description := &pluginpb.Description{Verbs: verbs}
		h.backends = append(h.backends, &backend{description: description, process: &process{description: description}})
	}
	for _, c := range []struct {
		id      string
		backend int
		end     string
		want    []uint64
	}{
		{"s1", 3, "", []uint64{600, 600, 600, 0}},
		{"s2", 0, "", []uint64{600, 300, 300, 0}},
		{"s3", 0, "", []uint64{600, 300, 300, 0}},
		{"s4", 1, "", []uint64{300, 300, 200, 0}},
		{"s4", 1, "was closed", []uint64{600, 300, 300, 0}},
	} {
		h.sessions[c.id] = &session{backend: h.backends[c.backend], end: c.end}
		var got []uint64
		for _, b := range h.backends {
			got = append(got, h.memoryShares()[b.process])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("after %+v the shares are %v", c, got)
		}
	}
}
