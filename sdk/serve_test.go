package sdk

import (
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

func TestOnlyTheSecretOpensAPlugin(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(serverOptions("right")...)
	pluginpb.RegisterBackendServer(server, newService(&Backend{Name: "toy"}))
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	client := pluginpb.NewBackendClient(conn)

	for secret, want := range map[string]codes.Code{"right": codes.OK, "wrong": codes.Unauthenticated, "": codes.Unauthenticated} {
		ctx := metadata.AppendToOutgoingContext(t.Context(), pluginpb.SecretHeader, secret)
		_, describeErr := client.Describe(ctx, &pluginpb.DescribeRequest{})
		stream, err := client.Call(ctx)
		if err != nil {
			t.Fatal(err)
		}
		_ = stream.Send(&pluginpb.Request{})
		_, callErr := stream.Recv()
		if status.Code(describeErr) != want || status.Code(callErr) != want {
			t.Errorf("secret %q: got %v and %v, want %v", secret, describeErr, callErr, want)
		}
	}
}
