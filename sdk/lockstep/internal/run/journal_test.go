package run

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/lockstep/internal/toy"
)

// A stored timeline is refused, or else each of its branches can be played and it can be stored again.
func FuzzRestore(f *testing.F) {
	f.Add([]byte(`{"version":1,"launch":{"path":"sample.rom","seed":1,"options":{"saves":true}}}
{"span":{"buttons":["a"],"frames":150}}
{"span":{"edit":"7"}}
{"digests":{"branch":0,"packed":"BQECAwQ="}}
{"mark":{"branch":0,"from":1,"to":9,"until":"x>3"}}
{"place":{"branch":0,"at":20}}
{"span":{"frames":3}}
{"place":{"branch":1,"at":21}}`))
	engine := toy.Engine()
	f.Fuzz(func(t *testing.T, journal []byte) {
		r, err := NewPool().Restore(&engine, EmptyOptions(&engine), bytes.Split(journal, []byte("\n")))
		if err != nil {
			return
		}
		defer r.Close()
		entries, _ := new(Journal).CatchUp(r)
		again, err := NewPool().Restore(&engine, EmptyOptions(&engine), entries)
		if err != nil || again.Now != r.Now || len(again.Branches) != len(r.Branches) {
			t.Fatalf("stored again, it is %s: %v", entries, err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_, _ = r.Live(ctx)
		for _, b := range r.Branches {
			_ = r.Seek(ctx, b, b.End.At)
		}
	})
}
