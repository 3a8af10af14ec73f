package pluginpb

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protodesc"
)

var update = flag.Bool("update", false, "add what is new to the list of this version")

// surface has a line for each field and each request.
func surface() (lines []string) {
	file := protodesc.ToFileDescriptorProto(File_plugin_proto)
	for _, message := range file.MessageType {
		for _, f := range message.Field {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s = %d %v %v %s",
				message.GetName(), f.GetName(), f.GetNumber(), f.GetLabel(), f.GetType(), f.GetTypeName())))
		}
	}
	for _, service := range file.Service {
		for _, m := range service.Method {
			lines = append(lines, fmt.Sprintf("%s.%s %s stream=%v %s stream=%v",
				service.GetName(), m.GetName(), m.GetInputType(), m.GetClientStreaming(), m.GetOutputType(), m.GetServerStreaming()))
		}
	}
	return lines
}

func TestAVersionOnlyGrows(t *testing.T) {
	if want := fmt.Sprintf("playhead.plugin.v%d", Handshake.ProtocolVersion); string(File_plugin_proto.Package()) != want {
		t.Errorf("the package is %s, and the handshake says %s", File_plugin_proto.Package(), want)
	}
	path, now := fmt.Sprintf("testdata/v%d.txt", Handshake.ProtocolVersion), surface()
	promised, _ := os.ReadFile(path) // a new version has no list yet
	for line := range strings.Lines(string(promised)) {
		if !slices.Contains(now, strings.TrimSpace(line)) {
			t.Fatalf("this is gone or changed, which would break plugins; put it back, or start the next version:\n%s", line)
		}
	}
	if text := strings.Join(now, "\n") + "\n"; *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != string(promised) {
		t.Errorf("%s lacks what is new; run: go test ./sdk/pluginpb -update", path)
	}
}
