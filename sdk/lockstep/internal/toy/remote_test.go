package toy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/bridge"
	"github.com/playhead-dev/playhead/sdk/child"
	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/sdktest"
)

// role makes the test binary a plugin, or that plugin's engine.
const role = "TOY_ROLE"

var self, _ = os.Executable()

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "plugin":
		sdk.Serve(lockstep.New(game.Engine{
			Name: "remote", Claims: []string{"*.remote"}, Options: remoteOptions{}, Start: start,
			Samples: map[string]game.Sample{"demo": {FileName: "demo.remote"}},
		}).Plugin())
	case "engine":
		serveScript()
	default:
		m.Run()
	}
}

func start(ctx context.Context, boot game.Boot) (game.Runner, game.Ran, error) {
	runner, ran, err := bridge.Start(ctx, boot, func(*child.Folder) (*bridge.Program, error) {
		cmd := exec.Command(self)
		cmd.Env = append(os.Environ(), role+"=engine", "GORACE=atexit_sleep_ms=0")
		patience := boot.Options.(*remoteOptions).PatienceMS
		return &bridge.Program{Name: "remote", Command: cmd, BootTime: 20 * time.Second, FrameTime: time.Duration(patience) * time.Millisecond}, nil
	})
	if err != nil {
		return nil, ran, err
	}
	return runner, ran, nil
}

// slow is an engine that boots in 2 s, and takes 1 ms a frame.
var slow = with{"boot_ms": 2000, "frame_us": 1000}

type with = map[string]any

func TestAnEngineInAnotherProcessPassesTheChecks(t *testing.T) {
	t.Parallel()
	options := slow
	if os.Getenv("CI") == "" { // that takes minutes
		options = with{"boot_ms": 20, "frame_us": 1000}
	}
	config := sdktest.Config{Path: self, Env: []string{role + "=plugin"}, Options: options, Value: "past", Edit: "x=7"}
	for finding := range sdktest.Check(t.Context(), config) {
		if finding.Verdict != sdktest.Passed {
			t.Errorf("%+v", finding)
		}
	}
}

// agent is a real client of a host with that plugin.
type agent struct {
	*mcp.ClientSession
	t     testing.TB
	tally string
}

func boot(t testing.TB, options with) *agent {
	root := t.TempDir()
	h, err := host.Start(host.Config{Root: root, Plugins: []host.Plugin{{Name: "remote", Path: self, Env: []string{role + "=plugin"}}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	fromClient, toHost := io.Pipe()
	fromHost, toClient := io.Pipe()
	go func() { _ = toClient.CloseWithError(h.ServeStdio(t.Context(), fromClient, toClient)) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromHost, Writer: toHost}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	a, all := &agent{session, t, filepath.Join(root, "tally")}, with{}
	for name, value := range options {
		all[name] = value
	}
	all["tally"] = a.tally
	a.call("boot", with{"path": "demo", "seed": 1, "options": all})
	return a
}

func (a *agent) attempt(verb string, arguments with) (result with, text string) {
	a.t.Helper()
	answer, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: "game_" + verb, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	text = answer.Content[0].(*mcp.TextContent).Text
	_ = json.Unmarshal([]byte(text), &result) // a refusal is plain text
	return result, text
}

func (a *agent) call(verb string, arguments with) with {
	a.t.Helper()
	result, text := a.attempt(verb, arguments)
	if result == nil {
		a.t.Fatalf("%s %v: %s", verb, arguments, text)
	}
	return result
}

// messages returns those that the engines have had, each as "PID DO".
func (a *agent) messages() []string {
	text, _ := os.ReadFile(a.tally)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestALongStepIsFewMessages(t *testing.T) {
	t.Parallel()
	a := boot(t, with{"frame_us": 1000})
	before := len(a.messages())
	got := a.call("step", with{"buttons": "right", "frames": 1000, "until": "x>5000", "watch": "x"})
	if sent := a.messages()[before:]; len(sent) > 5 || fmt.Sprint(got["values"]) != "map[x:1000]" {
		t.Errorf("it gave %v after %v", got, sent)
	}
}

func TestEveryToolThatReplaysReportsDrift(t *testing.T) {
	t.Parallel()
	for verb, arguments := range map[string]with{
		"seek": {"frame": 10}, "trace": {"watch": "x"}, "reload": nil, "eval": {"code": "x=1", "keep": false},
		"save": {"path": "a.replay.json"}, "save ": {"path": "a.gif"}, "explore": {"goal": "x>999999", "seconds": 0.1},
		"play":       {"steps": []with{{"frames": 500}}, "until": "x>99999", "strip": 4},
		"boot_check": {"path": "demo", "options": with{"wanders": true}},
	} {
		a := boot(t, with{"wanders": true})
		if a.call("step", with{"frames": 100})["drift"] != nil {
			t.Error("the first run has drift")
		}
		got := a.call(strings.TrimSpace(verb), arguments)
		if drift, _ := got["drift"].(with); drift == nil || drift["frame"].(float64) > 3 {
			t.Errorf("%s: %v", verb, got)
		}
		if verb == "save" && got["saved"] != false || verb == "boot_check" && got["repeats"] != false {
			t.Errorf("%s: %v", verb, got)
		}
		// What a session shows is marked for as long as it is not the past, and is never saved as a test.
		if verb != "seek" {
			continue
		}
		read, saved := a.call("read", with{"globals": "x"}), a.call("save", with{"path": "a.replay.json", "pictures": false, "expect": "x"})
		if back := a.call("seek", nil); read["drift"] == nil || saved["saved"] != false || back["drift"] != nil {
			t.Errorf("after the seek: %v, %v, %v", read, saved, back)
		}
	}
}

func TestAnEngineThatCannotSaveIsSearched(t *testing.T) {
	t.Parallel()
	a := boot(t, nil)
	a.call("step", with{"buttons": "left", "frames": 50})
	found := a.call("explore", with{"goal": "x>400", "maximize": "x", "cells": "x", "seconds": 200})
	if found["found"] != true || a.call("screen", nil)["frame"] != 50.0 {
		t.Fatal(found)
	}
	if played := a.call("play", with{"steps": found["steps"], "until": "x>400"}); played["reached"] != true || played["frame"] != found["frame"] {
		t.Errorf("%v gives %v", found, played)
	}
}

// BenchmarkThePast gives each cost over that of a replay from the boot, 18,000 frames in and after a pause.
func BenchmarkThePast(b *testing.B) {
	for b.Loop() {
		began := time.Now()
		a := boot(b, slow)
		for range 18 {
			a.call("step", with{"buttons": "right", "frames": 1000, "screenshot": false})
		}
		fromBoot := time.Since(began)
		time.Sleep(fromBoot + 5*time.Second)
		measure := func(unit, verb string, arguments with) {
			began := time.Now()
			if got := a.call(verb, arguments); got["incomplete"] != nil {
				b.Fatal(got)
			}
			b.ReportMetric(float64(time.Since(began))/float64(fromBoot), unit)
		}
		measure("trace/replay", "trace", with{"watch": "x", "from": 17_700})
		measure("back/replay", "seek", with{"frame": -60})
	}
}
