package pluginpb

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxToolName is the length of the longest BACKEND_TOOL.
	MaxToolName = 30
	// VerbPrefix starts the name of each tool that serves every stepped engine.
	VerbPrefix = "game_"
	// GraceTime is how long after its time a call may still answer, before its plugin counts as frozen.
	GraceTime = 4 * time.Second
	// ExitTime is how long a plugin has to tidy up and exit once its input has ended.
	ExitTime = 1500 * time.Millisecond
)

var (
	// A backend's name has no "_", so that the tools of two can never clash.
	backendName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
	toolName    = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
)

// IsBackendName reports whether a name is lower-case letters and digits, starting with a letter.
func IsBackendName(name string) bool { return backendName.MatchString(name) }

// CheckNames returns an error that completes "the plugin ...".
func (d *Description) CheckNames() error {
	if !IsBackendName(d.Name) {
		return fmt.Errorf("is named %q; a name is lower-case letters and digits, and starts with a letter", d.Name)
	}
	seen := map[string]bool{}
	for _, t := range d.Tools {
		name := d.Name + "_" + t.Name
		if !toolName.MatchString(t.Name) || len(name) > MaxToolName || seen[name] {
			return fmt.Errorf("has a tool named %q; a name is used once, and has at most %d lower-case letters, digits and underscores", name, MaxToolName)
		}
		seen[name] = true
	}
	return nil
}

// ParseGreeting returns where a plugin listens, from the first line that it printed. Its error
// completes "the plugin ...".
func ParseGreeting(line string) (network, address string, err error) {
	fields, version := strings.Split(line, "|"), strconv.Itoa(int(Handshake.ProtocolVersion))
	switch {
	case len(fields) < 5 || fields[0] != "1" || fields[4] != "grpc":
		return "", "", fmt.Errorf("printed %.80q, not 1|%s|tcp|127.0.0.1:PORT|grpc; print anything else to standard error", line, version)
	case fields[1] != version:
		return "", "", fmt.Errorf("speaks version %s of the protocol, and this Playhead speaks %s; update whichever is older", fields[1], version)
	}
	return fields[2], fields[3], nil
}

// SocketFolder is a temporary folder in which a socket can go: its whole path must fit 104 bytes.
func SocketFolder() string {
	if dir := os.TempDir(); len(dir) <= 60 || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}
