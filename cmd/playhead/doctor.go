package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/godot"
	"github.com/playhead-dev/playhead/plugins/pico8/official"
	"github.com/playhead-dev/playhead/plugins/web/chrome"
)

type doctorCmd struct{}

// verdict is how a finding stands. Only a fault fails the command.
type verdict string

const (
	found  verdict = "ok"
	absent verdict = "--" // something optional is not there
	fault  verdict = "FAIL"
)

// finding is one line of the report. Unless all is well, its text says what to do.
type finding struct {
	verdict     verdict
	about, text string
}

// patient is what the checks examine.
type patient struct {
	flags *hostFlags
	host  *host.Host
}

// checks run in this order.
var checks = []func(context.Context, patient) []finding{checkPlugins, checkPico8, checkBrowser, checkGodot, checkBridges, checkApp, checkViewerPort}

func (doctorCmd) Run(ctx context.Context, flags *hostFlags) error {
	h, err := flags.startHost()
	if err != nil {
		return err
	}
	defer h.Close()
	faults := 0
	for _, check := range checks {
		for _, f := range check(ctx, patient{flags, h}) {
			fmt.Printf("%-4s  %-7s  %s\n", f.verdict, f.about, f.text)
			if f.verdict == fault {
				faults++
			}
		}
	}
	if faults > 0 {
		return fmt.Errorf("%d of the checks failed", faults)
	}
	return nil
}

func (p patient) runs(backend string) bool {
	return slices.ContainsFunc(p.host.Status().Backends, func(b host.BackendStatus) bool {
		return b.Name == backend && b.State == "running"
	})
}

func checkPlugins(_ context.Context, p patient) (findings []finding) {
	for _, b := range p.host.Status().Backends {
		if b.State == "running" {
			findings = append(findings, finding{found, "plugin", b.Name + " " + b.Version})
		} else {
			findings = append(findings, finding{fault, "plugin", b.Error + " (`playhead plugin list` shows its file, and `playhead plugin check` tells more)"})
		}
	}
	return findings
}

func checkPico8(_ context.Context, p patient) []finding {
	if !p.runs("pico8") {
		return nil
	}
	const about = "PICO-8"
	isDefault := os.Getenv(official.BinaryVariable) != ""
	binary, err := official.Find()
	if err != nil && isDefault {
		return []finding{{fault, about, err.Error()}}
	} else if err != nil {
		return []finding{{absent, about, err.Error() + `. Only engine: "official" needs it`}}
	}
	version, err := official.Prove(binary)
	if err != nil {
		return []finding{{fault, about, fmt.Sprintf("%v; set %s to PICO-8 0.2.7 or later", err, official.BinaryVariable)}}
	}
	use := `boot with engine: "official" to use it`
	if isDefault {
		use = "it is the default engine"
	}
	return []finding{{found, about, fmt.Sprintf("%s ran a frame (format version %s); %s", binary, version, use)}}
}

func checkBrowser(ctx context.Context, p patient) []finding {
	const about = "web"
	if !p.runs(about) {
		return nil
	}
	program, err := chrome.Find()
	if err != nil && os.Getenv(chrome.Variable) == "" {
		return []finding{{absent, about, err.Error()}}
	}
	var browser *chrome.Browser
	if err == nil {
		browser, err = chrome.Start(ctx, program)
	}
	if err != nil {
		return []finding{{fault, about, err.Error()}}
	}
	defer browser.Close()
	return []finding{{found, about, fmt.Sprintf("%s is %s", program, browser.Product)}}
}

func checkGodot(ctx context.Context, p patient) []finding {
	const about = "godot"
	if !p.runs(about) {
		return nil
	}
	binary, err := godot.Find(ctx)
	if err == nil {
		err = godot.CheckDisplay()
	}
	switch {
	case err == nil:
		return []finding{{found, about, fmt.Sprintf("%s is Godot %s", binary.Path, binary.Version)}}
	case os.Getenv(godot.BinaryVariable) != "":
		return []finding{{fault, about, err.Error()}}
	}
	return []finding{{absent, about, err.Error()}}
}

func checkApp(ctx context.Context, p patient) []finding {
	if !p.runs("okinawa") {
		return nil
	}
	const about = "app"
	client, err := connect(ctx, p.host)
	if err != nil {
		return []finding{{fault, about, err.Error()}}
	}
	defer client.Close()
	result, err := client.CallTool(ctx, &mcp.CallToolParams{Name: "okinawa_get_state"})
	switch {
	case err != nil:
		return []finding{{fault, about, err.Error()}}
	case result.IsError:
		return []finding{{absent, about, result.Content[0].(*mcp.TextContent).Text}}
	}
	return []finding{{found, about, "an Okinawa app answers at OKINAWA_URL, or at its default"}}
}

func checkViewerPort(ctx context.Context, p patient) []finding {
	const about = "viewer"
	if !p.flags.Viewer {
		return []finding{{absent, about, "it is turned off; drop --no-viewer or PICO8_MCP_VIEWER=0 to watch"}}
	}
	listener, err := listenForViewer(ctx, p.flags.ViewerPort)
	if err != nil {
		return []finding{{fault, about, err.Error()}}
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	if wanted := p.flags.ViewerPort; wanted != 0 && port != wanted {
		return []finding{{absent, about, fmt.Sprintf("port %d is busy, so a free one will be used; playhead_status tells which", wanted)}}
	}
	return []finding{{found, about, "port " + strconv.Itoa(port) + " is free"}}
}
