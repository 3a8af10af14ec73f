package sdktest

import (
	"context"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/lockstep/ramexpr"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// flaw is what is wrong with the plugin that this process is.
var flaw string

// toy is a lockstep game that shows the sum of its past.
type toy struct {
	ramexpr.Bytes
	*ramexpr.Evaluator
}

type toySnapshot [2]byte

func (toySnapshot) Size() int { return 2 }

// lastStepped is state outside the game.
var lastStepped *toy

func (g *toy) Step(input lockstep.Input) {
	g.Bytes[0] = g.Bytes[0]*31 + byte(input.Buttons[0]) + 1
	g.Bytes[1]++
	switch flaw {
	case "random":
		g.Bytes[0] += byte(rand.Int())
	case "global":
		if lastStepped != g && g.Bytes[1] > 1 {
			g.Bytes[0]++
		}
		lastStepped = g
	case "per process":
		g.Bytes[0] += byte(os.Getpid() >> (g.Bytes[1] % 16))
	case "panic":
		panic("out of sprites")
	}
}

func (g *toy) Status() lockstep.Status { return lockstep.Status{State: lockstep.Ready, FPS: 30} }
func (g *toy) Close()                  {}
func (g *toy) Picture() image.Image {
	return &image.Gray{Pix: g.Bytes[:1], Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
}
func (g *toy) Save(lockstep.Snapshot) lockstep.Snapshot { return toySnapshot(g.Bytes) }

func (g *toy) Restore(from lockstep.Snapshot) {
	snapshot := from.(toySnapshot)
	if flaw == "half a snapshot" {
		snapshot[1] = g.Bytes[1]
	}
	copy(g.Bytes, snapshot[:])
}

func serveToy() {
	stubborn := tool.New(tool.Spec{Name: "wait", Description: "Wait."}, func(context.Context, *tool.Call, struct{}) (*tool.Result, error) {
		time.Sleep(time.Minute)
		return nil, nil
	})
	sdk.Serve(lockstep.New(lockstep.Engine{
		Name: "toy", Noun: "rom", Buttons: []string{"a", "b"}, Features: lockstep.RAM | lockstep.Expressions, MemorySize: 2,
		Samples: map[string]lockstep.Sample{"demo": {FileName: "demo.rom"}},
		Boot: func(launch lockstep.Launch, files *lockstep.Files, _ *lockstep.Output) (lockstep.Game, error) {
			if flaw == "litter" {
				_, _ = os.MkdirTemp("", "litter")
			}
			_, err := files.ReadFile(launch.Path)
			g := &toy{Bytes: make([]byte, 2)}
			g.Evaluator = ramexpr.New(g, nil)
			return g, err
		},
	}).Plugin(stubborn))
}

// raw is a plugin without the SDK, which can break rules that the SDK keeps.
type raw struct {
	pluginpb.UnimplementedBackendServer
	events chan pluginpb.Backend_EventsServer
	sent   uint64
}

func serveRaw() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	version := 1
	switch flaw {
	case "exit":
		fmt.Fprintln(os.Stderr, "no licence file")
		os.Exit(3)
	case "silent":
		time.Sleep(time.Minute)
	case "chatty":
		fmt.Println("Starting up...")
	case "future":
		version = 2
	}
	server := grpc.NewServer()
	pluginpb.RegisterBackendServer(server, &raw{events: make(chan pluginpb.Backend_EventsServer, 1)})
	fmt.Printf("1|%d|tcp|%s|grpc\n", version, listener.Addr())
	go func() { _ = server.Serve(listener) }()
	if _, _ = io.Copy(io.Discard, os.Stdin); flaw == "immortal" {
		time.Sleep(time.Minute)
	}
}

func (*raw) Describe(ctx context.Context, _ *pluginpb.DescribeRequest) (*pluginpb.Description, error) {
	if flaw != "trusting" && metadata.ValueFromIncomingContext(ctx, pluginpb.SecretHeader)[0] != os.Getenv(pluginpb.SecretVariable) {
		return nil, status.Error(codes.Unauthenticated, "no")
	}
	boot := &pluginpb.Tool{Name: "boot", Description: "Start.", InputSchema: `{"type":"object"}`}
	description := &pluginpb.Description{Name: "raw", Tools: []*pluginpb.Tool{boot}, Actions: []string{"abandon"}, Restores: true}
	switch flaw {
	case "long name":
		boot.Name = "boot_a_game_and_then_wait_for_it"
	case "type list":
		boot.InputSchema = `{"type":"object","properties":{"at":{"type":"array","items":{"type":["integer","null"]}}}}`
	case "bad default":
		boot.InputSchema = `{"type":"object","properties":{"n":{"type":"integer","maximum":3,"default":4}}}`
	case "no object":
		boot.InputSchema = `{"type":"string"}`
	case "no abandon":
		description.Actions = nil
	}
	return description, nil
}

func (r *raw) Events(stream pluginpb.Backend_EventsServer) error {
	r.events <- stream
	<-stream.Context().Done()
	return nil
}

func (r *raw) Act(stream pluginpb.Backend_ActServer) error { return r.Call(stream) }

func (r *raw) Call(stream pluginpb.Backend_CallServer) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	events := <-r.events
	defer func() { r.events <- events }()
	send := func(event *pluginpb.Event) {
		r.sent++
		_ = events.Send(event)
	}
	result := &pluginpb.Result{Text: "{}"}
	switch isMistake := len(request.Arguments) > 2 || request.Name == "no_such_tool"; {
	case isMistake && flaw == "throws":
		return status.Error(codes.Unknown, "TypeError")
	case isMistake && flaw == "stack trace":
		result = &pluginpb.Result{Text: "Error\n  at main.js:1", IsError: true}
	case isMistake && flaw == "vague":
		result = &pluginpb.Result{Text: "invalid input", IsError: true}
	case request.Name == "no_such_tool":
		result = &pluginpb.Result{Text: "there is no " + request.Name, IsError: true}
	case request.Name == "abandon" && flaw != "never closes":
		send(&pluginpb.Event{SessionId: request.SessionId, Kind: &pluginpb.Event_Closed{Closed: &pluginpb.Closed{}}})
	case request.Name == "boot":
		send(&pluginpb.Event{Kind: &pluginpb.Event_Open{Open: &pluginpb.Open{}}})
		grant, _ := events.Recv()
		if flaw == "eager" {
			send(&pluginpb.Event{SessionId: grant.GetGrant().SessionId, Kind: &pluginpb.Event_Frame{Frame: &pluginpb.Frame{}}})
		}
	}
	switch result.EventsSent = r.sent; flaw {
	case "miscounts":
		result.EventsSent++
	case "prose":
		result.Text = "Booted!"
	case "jpeg":
		result.Images = [][]byte{[]byte("\xff\xd8\xff\xe0 JFIF")}
	}
	return stream.Send(&pluginpb.Reply{Kind: &pluginpb.Reply_Result{Result: result}})
}
