package host

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// foreign is a plugin written from plugin.proto alone, as one in another
// language would be: no SDK, and none of go-plugin's own services.
type foreign struct {
	pluginpb.UnimplementedBackendServer
}

func serveForeign() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	server := grpc.NewServer()
	pluginpb.RegisterBackendServer(server, foreign{})
	fmt.Printf("1|1|tcp|%s|grpc\n", listener.Addr())
	go func() { _ = server.Serve(listener) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func (foreign) Describe(context.Context, *pluginpb.DescribeRequest) (*pluginpb.Description, error) {
	description := &pluginpb.Description{Name: "foreign"}
	for _, name := range []string{"info", "ramble", "fail"} {
		description.Tools = append(description.Tools, &pluginpb.Tool{Name: name, InputSchema: `{"type":"object"}`})
	}
	return description, nil
}

func (foreign) Events(stream pluginpb.Backend_EventsServer) error {
	<-stream.Context().Done()
	return nil
}

func (foreign) Call(stream pluginpb.Backend_CallServer) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	text := fmt.Sprintf(`{"pid":%d}`, os.Getpid())
	switch request.Name {
	case "fail":
		return status.Error(codes.Internal, "an exception\nand its stack")
	case "ramble":
		text = `{"text":"` + strings.Repeat("a", 100_000) + `"}`
	}
	newer := &pluginpb.Reply{}
	newer.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 99, protowire.BytesType), "a kind of reply from a later release"))
	_ = stream.Send(newer)
	return stream.Send(&pluginpb.Reply{Kind: &pluginpb.Reply_Result{Result: &pluginpb.Result{Text: text}}})
}

func TestPluginWrittenFromTheProtoAlone(t *testing.T) {
	t.Parallel()
	h := startHost(t, Config{Plugins: []Plugin{testPlugin("foreign")}})
	a := stdioAgent(t, h)
	a.refused("foreign_fail", nil, "the foreign plugin gave foreign_fail no result: an exception and its stack")
	if text, _ := a.try("foreign_ramble", nil); len(text) > tool.MaxText || !strings.HasSuffix(text, `"truncated":1}`) {
		t.Errorf("got %d bytes", len(text))
	}
	restart(a, h, 0)
	a.call("foreign_info", nil)

	p := h.backends[0].process
	h.Close()
	equal(t, "once its input ended, it", p.child.Obituary(), "exited (exit status 0)")
}
