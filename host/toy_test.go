package host

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// The tests run their own binary again, as a plugin or as a host.
func TestMain(m *testing.M) {
	role := ""
	if len(os.Args) > 2 && os.Args[1] == "as" {
		role = os.Args[2]
	}
	switch role {
	case "":
		goleak.VerifyTestMain(m)
	case "toy":
		sdk.Serve(toyBackend("toy", true))
	case "live":
		sdk.Serve(toyBackend("live", false))
	case "foreign":
		serveForeign()
	case "host":
		h, err := Start(Config{Plugins: []Plugin{testPlugin("toy"), testPlugin("foreign")}})
		if err != nil {
			panic(err)
		}
		defer h.Close()
		_ = h.ServeStdio(context.Background(), os.Stdin, os.Stdout)
	case "broken":
		fmt.Fprintln(os.Stderr, "no licence file")
		os.Exit(3)
	case "future":
		fmt.Println("1|2|tcp|127.0.0.1:1|grpc")
		time.Sleep(time.Minute)
	case "silent":
		time.Sleep(time.Minute)
	}
}

func testPlugin(role string) Plugin {
	self, _ := os.Executable()
	// The race detector would add a second to every exit.
	return Plugin{Name: role, Path: self, Args: []string{"as", role}, Env: []string{"GORACE=atexit_sleep_ms=0"}}
}

// A toy session is a sum. Its timeline is the numbers added, or a word that
// says how its restore goes wrong.
type toySession = sdk.Session[int]

type addArgs struct {
	sdk.SessionArg
	N       int    `json:"n"`
	Record  string `json:"record"`
	Padding int    `json:"padding"`
}

type waitArgs struct {
	sdk.SessionArg
	How     string `json:"how" enum:"polite,stubborn,spin"`
	Millis  int    `json:"millis" default:"60000"`
	Ask     int    `json:"ask"`
	Started string `json:"started"`
	Stopped string `json:"stopped"`
}

func (a waitArgs) TimeLimit() time.Duration { return time.Duration(a.Ask) * time.Millisecond }

type doArgs struct {
	What string `json:"what"`
	Path string `json:"path"`
}

func toyBackend(name string, restores bool) *sdk.Backend {
	if marker := os.Getenv("TOY_BROKEN_IF"); marker != "" {
		if _, err := os.Stat(marker); err == nil {
			os.Exit(4)
		}
	}
	config := sdk.SessionConfig[int]{
		Opener: name + "_open",
		Watch:  func(s *toySession) { s.ShowFrame(s.State, image.NewGray(image.Rect(0, 0, 1, 1))) },
		Close:  func(s *toySession, _ sdk.CloseReason) { _ = os.Remove(s.Info.Title) },
	}
	if restores {
		config.Restore = restoreToy
	}
	sessions := sdk.NewSessions(config)
	add := tool.New(tool.Spec{Name: "add"}, func(ctx context.Context, call *tool.Call, args addArgs) (*tool.Result, error) {
		return sessions.Do(ctx, call, args.SessionID, func(s *toySession) (*tool.Result, error) { return addToToy(s, args) })
	})
	return &sdk.Backend{
		Name: name, Version: "1.2", Instructions: "Add numbers with " + name + "_add.", Sessions: sessions,
		Actions: []*tool.Tool{add},
		Tools: []*tool.Tool{
			add,
			tool.New(tool.Spec{Name: "open"}, func(_ context.Context, call *tool.Call, args doArgs) (*tool.Result, error) {
				s, err := sessions.Open(call, sdk.SessionInfo{Title: args.Path, Buttons: []string{"a"}, Actions: []string{"add"}}, 0)
				if err != nil {
					return nil, err
				}
				return tool.JSON(map[string]any{"id": s.ID, "session_id": s.ID})
			}),
			tool.New(tool.Spec{Name: "close", Destructive: true}, func(ctx context.Context, call *tool.Call, args sdk.SessionArg) (*tool.Result, error) {
				s, err := sessions.Find(call, args.SessionID)
				if err != nil {
					return nil, err
				}
				return nil, s.Close(ctx)
			}),
			tool.New(tool.Spec{Name: "info", ReadOnly: true}, func(_ context.Context, call *tool.Call, _ struct{}) (*tool.Result, error) {
				return tool.JSON(map[string]any{
					"pid": os.Getpid(), "root": call.Root, "listed": len(sessions.List(call)), "token": os.Getenv(TokenVariable),
				})
			}),
			tool.New(tool.Spec{Name: "wait"}, waitInToy),
			tool.New(tool.Spec{Name: "do"}, misbehave),
		},
	}
}

func addToToy(s *toySession, args addArgs) (*tool.Result, error) {
	s.State += args.N
	s.Record([]byte(strconv.Itoa(args.N)+strings.Repeat(" ", args.Padding)), []byte(args.Record))
	if args.Record == "compact" {
		s.Rewrite([]byte(strconv.Itoa(s.State)))
	}
	if args.Record == "show" {
		s.ShowStatus(s.State, "ready", "")
		s.ShowFrame(s.State, image.NewGray(image.Rect(0, 0, 1, 1)))
		s.ShowInput([]string{"a"}, &sdk.Pointer{X: 1})
		s.ShowLog("not UTF-8: \xff")
		s.ShowFigures(map[string]float64{"frame_ms": 16})
	}
	return tool.JSON(map[string]any{"id": s.ID, "sum": s.State})
}

func restoreToy(_ context.Context, s *toySession, entries [][]byte) (sum int, err error) {
	for _, entry := range entries {
		switch string(entry) {
		case "crash":
			os.Exit(5)
		case "fail":
			return 0, errors.New("the file is gone")
		}
		n, _ := strconv.Atoi(strings.TrimSpace(string(entry)))
		sum += n
		s.Record(entry) // as a backend that replays through its usual path would
	}
	return sum, nil
}

func waitInToy(ctx context.Context, call *tool.Call, args waitArgs) (*tool.Result, error) {
	_ = os.WriteFile(args.Started, nil, 0o600)
	defer func() { _ = os.WriteFile(args.Stopped, nil, 0o600) }()
	end := time.Now().Add(time.Duration(args.Millis) * time.Millisecond)
	spin := func() {
		for time.Now().Before(end) {
			continue
		}
	}
	switch args.How {
	case "stubborn":
		time.Sleep(time.Until(end))
	case "spin":
		for range 64 {
			go spin()
		}
		spin()
	default:
		for i := 1.0; time.Now().Before(end) && ctx.Err() == nil; i++ {
			call.Progress(i, 0, "waiting")
			time.Sleep(time.Millisecond)
		}
	}
	return tool.JSON(map[string]any{"incomplete": ctx.Err() != nil})
}

// go-plugin replaces os.Stdout and os.Stderr; a C library would still write to these.
var rawStdout, rawStderr = os.Stdout, os.Stderr

func misbehave(_ context.Context, _ *tool.Call, args doArgs) (*tool.Result, error) {
	switch args.What {
	case "panic":
		panic("in the handler")
	case "crash":
		go panic("in a goroutine")
		select {}
	case "read":
		go func() { _, _ = os.Stdin.Read(make([]byte, 1<<16)) }()
	case "shout":
		line := strings.Repeat("x", 1<<20)
		fmt.Fprint(rawStdout, line)
		fmt.Println(line)
	case "spawn":
		self, _ := os.Executable()
		grandchild := exec.Command(self, "as", "silent")
		grandchild.Stdout, grandchild.Stderr = rawStdout, rawStderr
		if err := grandchild.Start(); err != nil {
			return nil, err
		}
		return tool.JSON(map[string]any{"pid": grandchild.Process.Pid})
	case "picture":
		picture := image.NewNRGBA(image.Rect(0, 0, 1280, 900))
		_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
		return tool.JSON(struct{}{}, picture)
	}
	return nil, nil
}
