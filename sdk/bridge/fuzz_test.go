package bridge

import (
	"bufio"
	"encoding/json"
	"image"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/playhead-dev/playhead/sdk/game"
)

// deafConn takes whatever it is sent.
type deafConn struct{ net.Conn }

func (deafConn) Write(data []byte) (int, error)   { return len(data), nil }
func (deafConn) SetWriteDeadline(time.Time) error { return nil }

// Whatever a script answers gives an error or a result that is sound.
func FuzzAnswers(f *testing.F) {
	const boot = `{"can":["keys","batch","digest","evaluate","variables","edit","save","survey","cover","debug","painters"],"buttons":["a"],"digest":1}` + "\n"
	const run = `{"tell":"pilot","frame":1,"value":["a"]}` + "\n" + `{"tell":"keep","key":"k","bytes":2}` + "\nab" +
		`{"frames":3,"digest":2,"digests":[{"frame":2,"sum":3}],"until":[{"value":false}],"samples":[{"frame":1,"values":[{"value":1}]}],` +
		`"writes":[{"frame":1,"file":"main.lua","line":1,"old":1,"new":2}],"frame_costs":[1,1,1],"functions":[{"name":"f","self":1}],"lines":[{"line":2}]}` + "\n"
	const picture = `{"width":1,"height":2,"format":"rgb","bytes":6}` + "\nabcdef"
	f.Add(boot + run + picture + `{"values":[{"value":1}]}` + "\n" + `{"variables":{"x":1}}` + "\n" + `{"returned":[1]}` + "\n" +
		`{"bytes":16}` + "\n0123456789abcdef" + `{"files":{"main.lua":[1]}}` + "\n" + `{"painters":[{"line":1}]}` + "\n")
	f.Add(boot + `{"frames":1,"error":{"message":"m","file":"main.lua","line":9}}` + "\n" + picture + `{"refuse":"no"}` + "\n")
	f.Add(`{"can":["evaluate"]}` + "\n" + picture + `{"values":[{"value":[]}]}` + "\n" + `{"frames":1,"state":"break","pause":4}` + "\n")
	f.Add(boot + `{"frames":3,"digest":2,"until":[{}],"samples":[{"frame":1,"values":[{},{}]}]}` + "\n")
	f.Add(boot + `{"frames":3,"digest":2,"until":[{}],"digests":[{"frame":-4}]}` + "\n")
	printed, err := newPrintout(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	defer printed.close()
	engine := game.Engine{Samples: map[string]game.Sample{"demo": {FileName: "main.lua", Data: []byte("x = 1\n")}}}
	f.Fuzz(func(t *testing.T, answers string) {
		ctx, files := t.Context(), engine.NewFiles("main.lua")
		r := &Runner{program: &Program{}, files: files, output: &game.Output{}, source: newSource(nil, files)}
		r.link = &link{printed: printed, conn: deafConn{}, reader: bufio.NewReader(strings.NewReader(answers))}
		if _, err := r.load(ctx, game.Boot{}); err != nil {
			return
		}
		batch := game.Batch{
			Spans: []game.Span{{Frames: 3, Pilot: "p"}}, Until: []string{"u"}, Watch: []string{"w"}, WatchesEachFrame: true, Digests: true, DigestAt: []int{2},
			Probe: game.Probe{Writes: &game.Target{Limit: 2}, Profile: true},
		}
		ran, err := r.Run(ctx, batch)
		if err != nil && !game.IsRefusal(err) {
			return
		}
		checkRan(t, &batch, &ran)
		if shown, err := r.Picture(ctx); err == nil {
			game.Checksum(shown)
		}
		values, _ := r.evaluate(ctx, game.Question{Expressions: []string{"x"}})
		variables, _ := r.variables(ctx, 1)
		if len(values) > 0 && values[0].Err == nil && !json.Valid(values[0].JSON) || variables != nil && !json.Valid(variables) {
			t.Errorf("%v or %s is not JSON", values, variables)
		}
		_, _ = r.edit(ctx, "x", game.Probe{})
		_, _ = r.survey(ctx, nil)
		_, _ = r.lines(ctx)
		_, _ = r.painters(ctx, image.Point{}, 1)
		_, _ = r.position(ctx)
	})
}

// checkRan holds a result to what its callers index by.
func checkRan(t *testing.T, batch *game.Batch, ran *game.Ran) {
	isOutside := func(frame int) bool { return frame < 0 || frame > ran.Frames }
	if ran.Frames > batch.Frames() {
		t.Errorf("%d frames ran", ran.Frames)
	}
	for _, s := range ran.Samples {
		if isOutside(s.Frame) || len(s.Values) != len(batch.Watch) {
			t.Errorf("%d frames have the sample %+v", ran.Frames, s)
		}
	}
	for _, d := range ran.Digests {
		if isOutside(d.Frame) {
			t.Errorf("%d frames have the digest %+v", ran.Frames, d)
		}
	}
}
