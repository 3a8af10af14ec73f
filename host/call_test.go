package host

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// eachWay runs a test over both transports, with and without MCP sessions.
func eachWay(t *testing.T, h *Host, test func(t *testing.T, connect func(*mcp.Client) agent)) {
	for _, protocol := range []string{withSessions, sessionlessProtocol} {
		t.Run("stdio "+protocol, func(t *testing.T) {
			test(t, func(client *mcp.Client) agent { return dial(t, client, pipes(t, h), protocol) })
		})
		t.Run("HTTP "+protocol, func(t *testing.T) {
			test(t, func(client *mcp.Client) agent { return dial(t, client, over(listen(t, h)), protocol) })
		})
	}
}

func TestListAndCall(t *testing.T) {
	t.Parallel()
	eachWay(t, startHost(t, Config{}), func(t *testing.T, connect func(*mcp.Client) agent) {
		a := connect(newClient(nil))
		contains(t, a.InitializeResult().Instructions, "Add numbers with toy_add.")
		list, err := a.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var listed []string
		for _, tool := range list.Tools {
			destructive := tool.Annotations.DestructiveHint
			listed = append(listed, fmt.Sprint(tool.Name, " ", tool.Annotations.ReadOnlyHint, destructive != nil && *destructive))
		}
		equal(t, "tools", strings.Join(listed, ", "), "playhead_status true false, toy_add false false, toy_close false true, "+
			"toy_do false false, toy_info true false, toy_open false false, toy_wait false false")

		id := a.call("toy_open", nil).ID
		equal(t, "sum", a.call("toy_add", args{"session_id": id, "n": "2"}).Sum, 2)
		a.refused("toy_add", args{"m": 1}, "toy_add: no such argument: m. It takes: session_id, n, record, padding")
		a.refused("toy_do", args{"what": "panic"}, "internal error in toy_do: in the handler")
		status, _ := a.try("playhead_status", nil)
		equal(t, "status", status, `{"viewer_url":"","backends":[{"name":"toy","version":"1.2","state":"running","restarts":0,"error":""}]}`)
	})
}

func TestProgressAndCancellation(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{})
	eachWay(t, h, func(t *testing.T, connect func(*mcp.Client) agent) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		a := connect(newClient(&mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() },
		}))
		stopped := filepath.Join(t.TempDir(), "stopped")
		params := &mcp.CallToolParams{Name: "toy_wait", Arguments: args{"stopped": stopped, "ask": 60_000}}
		params.SetProgressToken("p")
		if result, err := a.CallTool(ctx, params); err == nil {
			t.Fatalf("no progress came before %+v", result.Content[0])
		}
		eventually(t, "the handler stops", func() bool { return exists(stopped) })
	})
	equal(t, "restarts", h.Status().Backends[0].Restarts, 0)
}

func TestLongWorkAnswersInTimeUnlessItAsksForLonger(t *testing.T) {
	t.Parallel()
	a := stdioAgent(t, startHost(t, limitsWith(func(l *limits) { l.work, l.grace = 100*time.Millisecond, time.Second })))
	equal(t, "incomplete", a.call("toy_wait", nil).Incomplete, true)
	equal(t, "incomplete", a.call("toy_wait", args{"millis": 1400, "ask": 30_000}).Incomplete, false)
}

func TestLargeMessagesPassBothWays(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{})
	a := stdioAgent(t, h)
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: "toy_do", Arguments: args{"what": "picture"}})
	if err != nil || result.StructuredContent != nil || len(result.Content) != 2 {
		t.Fatal(result, err)
	}
	if picture := result.Content[1].(*mcp.ImageContent); len(picture.Data) <= 4<<20 || picture.MIMEType != "image/png" {
		t.Errorf("got %d bytes of %s", len(picture.Data), picture.MIMEType)
	}
	a.call("toy_open", nil)
	a.call("toy_add", args{"n": 7, "padding": 5 << 20})
	restart(a, h, 0)
	equal(t, "sum", a.call("toy_add", nil).Sum, 7)
}

func rootAt(folder string) *mcp.Root {
	return &mcp.Root{URI: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}).String()}
}

func TestRoot(t *testing.T) {
	t.Parallel()
	workingDir, _ := os.Getwd()
	folder, chosen := filepath.Join(t.TempDir(), "my games"), t.TempDir()
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	rooted := func() *mcp.Client {
		client := newClient(nil)
		client.AddRoots(rootAt(folder))
		return client
	}
	h := startHost(t, Config{})
	eachWay(t, h, func(t *testing.T, connect func(*mcp.Client) agent) {
		equal(t, "with a root", connect(rooted()).call("toy_info", nil).Root, folder)
		equal(t, "with none", connect(newClient(nil)).call("toy_info", nil).Root, workingDir)
	})

	other := startHost(t, Config{Root: chosen})
	equal(t, "with the flag", dial(t, rooted(), pipes(t, other), withSessions).call("toy_info", nil).Root, chosen)

	client := newClient(nil)
	a := dial(t, client, pipes(t, h), withSessions)
	a.call("toy_info", nil)
	client.AddRoots(rootAt(folder))
	eventually(t, "the new root is used", func() bool { return a.call("toy_info", nil).Root == folder })
}

func TestClientThatNeverListsItsRootsIsAskedOnce(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	client := newClient(nil)
	client.AddReceivingMiddleware(func(mcp.MethodHandler) mcp.MethodHandler {
		return func(_ context.Context, method string, _ mcp.Request) (mcp.Result, error) {
			if method == "roots/list" {
				asked.Add(1)
				<-t.Context().Done()
			}
			return nil, context.Canceled
		}
	})
	h := startHost(t, limitsWith(func(l *limits) { l.roots = 50 * time.Millisecond }))
	a := dial(t, client, pipes(t, h), withSessions)
	equal(t, "root", a.call("toy_info", nil).Root, h.workingDir)
	a.call("toy_info", nil)
	eventually(t, "it is asked", func() bool { return asked.Load() > 0 })
	equal(t, "times asked", asked.Load(), 1)
}

func TestBadLinesGetErrorsAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	input := "\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}` + "\r\n\n" +
		"{not json\n" + `{"id":2}` + "\n[]\n" + strings.Repeat(" ", maxMessage+1) + "\n" +
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"toy_open"}}`
	var output strings.Builder
	if err := startHost(t, Config{}).ServeStdio(t.Context(), strings.NewReader(input), &output); err != nil {
		t.Fatal(err)
	}
	var refusals []string
	for line := range strings.Lines(output.String()) {
		var reply struct {
			ID    json.RawMessage
			Error *struct{ Code int }
		}
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatal(err)
		}
		if reply.Error != nil {
			refusals = append(refusals, fmt.Sprintf("%s %d", reply.ID, reply.Error.Code))
		}
	}
	equal(t, "refusals", strings.Join(refusals, ", "), "null -32700, 2 -32600, null -32600, null -32600")
	contains(t, output.String(), `{\"id\":\"s1\",`)
}

func TestToolsThatCannotBeServedAreRefused(t *testing.T) {
	for want, tool := range map[string]*pluginpb.Tool{
		"has a bad schema for toy_list":                          {Name: "list", InputSchema: `{"type":"array"}`},
		"has a bad schema for toy_cut":                           {Name: "cut", InputSchema: `{"type":`},
		`has a tool named "toy_Big"`:                             {Name: "Big", InputSchema: `{"type":"object"}`},
		`has a tool named "toy_` + strings.Repeat("a", 27) + `"`: {Name: strings.Repeat("a", 27), InputSchema: `{"type":"object"}`},
	} {
		_, err := offers(&pluginpb.Description{Name: "toy", Tools: []*pluginpb.Tool{tool}})
		contains(t, fmt.Sprint(err), want)
	}
}

// BenchmarkCall compares a call that reaches a session with one that the host
// answers itself, which is the cost of MCP alone.
func BenchmarkCall(b *testing.B) {
	a := stdioAgent(b, startHost(b, Config{}))
	a.call("toy_open", nil)
	for _, name := range []string{"playhead_status", "toy_add"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a.call(name, nil)
			}
		})
	}
}

func TestCallsSentTogetherRunInOrder(t *testing.T) {
	t.Parallel()
	const calls = 200
	transport := pipes(t, startHost(t, Config{}))
	replies := json.NewDecoder(transport.Reader)
	send := func(id int, method, params string) {
		fmt.Fprintf(transport.Writer, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
	}
	var reply struct {
		ID     int
		Result struct{ Content []struct{ Text string } }
	}
	receive := func() {
		if err := replies.Decode(&reply); err != nil {
			t.Fatal(err)
		}
	}
	send(-2, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{}}`)
	receive()
	send(-1, "tools/call", `{"name":"toy_open"}`)
	receive()
	go func() {
		for id := 1; id <= calls; id++ {
			send(id, "tools/call", `{"name":"toy_add","arguments":{"n":1,"session_id":`+[]string{`"s1"`, "null"}[id%2]+`}}`)
		}
	}()
	for range calls {
		if receive(); decodeAnswer(reply.Result.Content[0].Text).Sum != reply.ID {
			t.Fatalf("call %d got %s", reply.ID, reply.Result.Content[0].Text)
		}
	}

	// Each three open a session, and add to it twice.
	go func() {
		for id := 3 * calls; id < 3*calls+90; id++ {
			send(id, "tools/call", []string{`{"name":"toy_open"}`, `{"name":"toy_add","arguments":{"n":1}}`}[min(id%3, 1)])
		}
	}()
	for range 90 {
		if receive(); !strings.HasPrefix(reply.Result.Content[0].Text, "{") || decodeAnswer(reply.Result.Content[0].Text).Sum != reply.ID%3 {
			t.Fatalf("call %d got %s", reply.ID, reply.Result.Content[0].Text)
		}
	}
}

func TestCallThatNeverGetsItsTurnChangesNothing(t *testing.T) {
	t.Parallel()
	a := stdioAgent(t, startHost(t, limitsWith(func(l *limits) { l.work = 500 * time.Millisecond })))
	a.call("toy_open", nil)
	end := a.begin(args{"millis": 1500, "ask": 30_000})
	a.refused("toy_add", args{"n": 1}, "session s1 was busy with an earlier call, so nothing was done")
	end()
	equal(t, "sum", a.call("toy_add", nil).Sum, 0)
}
