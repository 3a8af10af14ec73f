package main

import (
	"bytes"
	"encoding/json"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/playhead-dev/playhead/sdk/sdktest"
)

// In Escape from Pong the player is the ball, which starts to move at about frame 70.
const (
	pong         = "/usr/share/nes/efp.nes"
	ballX, ballY = "ram[0x16]", "ram[0x18]"
)

func needPong(t testing.TB) {
	if _, err := os.Stat(pong); err != nil || installedCores()["nestopia"] == "" {
		lacks(t, "Debian's libretro-nestopia and efp")
	}
}

func TestPluginChecks(t *testing.T) {
	needPong(t)
	t.Parallel()
	sdktest.Run(t, sdktest.Config{Path: sdktest.Build(t, "."), Game: pong})
}

// agent is a real client of a real playhead, which has found the plugin in its folder.
type agent struct {
	*mcp.ClientSession
	t      *testing.T
	folder string
}

type arguments = map[string]any

func startAgent(t *testing.T) *agent {
	a := &agent{t: t, folder: t.TempDir()}
	for output, source := range map[string]string{"playhead": "../../cmd/playhead", "playhead-plugin-libretro": "."} {
		if text, err := exec.Command("go", "build", "-C", source, "-buildvcs=false", "-o", filepath.Join(a.folder, output)).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
	var err error
	a.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: a.playhead()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func (a *agent) playhead(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(a.folder, "playhead"), append(args, "--plugin-dir", ".", "--backends", "libretro", "--viewer-port", "0")...)
	cmd.Env = append(os.Environ(), "PLAYHEAD_STATE_DIR="+filepath.Join(a.folder, "state"))
	cmd.Dir = a.folder
	return cmd
}

// call returns a result whose text holds each of parts.
func (a *agent) call(name string, args arguments, parts ...string) (result map[string]json.RawMessage) {
	a.t.Helper()
	answer, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		a.t.Fatal(err)
	}
	text := answer.Content[0].(*mcp.TextContent).Text
	if json.Unmarshal([]byte(text), &result) != nil {
		a.t.Fatalf("%s: %s", name, text)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			a.t.Fatalf("%s: %s\nwant %s in it", name, text, part)
		}
	}
	return result
}

func TestAnAgentPlaysThroughPlayhead(t *testing.T) {
	needPong(t)
	t.Parallel()
	a := startAgent(t)
	booted := a.call("libretro_boot", arguments{"rom_path": pong}, `"core":"nestopia"`, `"ram_size":2048`, `"fps":60`)
	a.call("libretro_step", arguments{"frames": 70})
	played := a.call("libretro_play", arguments{
		"steps": []arguments{{"buttons": "left", "frames": 12}, {"buttons": "up", "frames": 8}, {"frames": 100}},
		"until": ballX + " < 40", "watch": ballY,
	}, `"frame":110,`, `"reached":true`, `"ram[0x18]":75`)
	a.call("libretro_peek", arguments{"addr": "0x16", "len": 1}, `"0x0016: 27"`)
	a.call("libretro_trace", arguments{"watch": ballX, "from": 108}, `[{"frame":108,"values":{"ram[0x16]":40}},{"frame":110,"values":{"ram[0x16]":39}}]`)
	a.call("libretro_seek", arguments{"frame": 100})
	a.call("libretro_read", arguments{"globals": ballX}, `:45}`)
	a.call("libretro_seek", arguments{}, string(played["screen"]))
	a.call("libretro_screen", arguments{}, string(played["screen"]))

	const corner = ballX + " > 90 && " + ballY + " < 30"
	found := a.call("libretro_explore", arguments{"goal": corner, "cells": []string{ballX + "/16", ballY + "/16"}, "seconds": 240}, `"found":true`)
	a.call("libretro_play", arguments{"steps": found["steps"], "watch": corner}, `30":true`)

	a.call("libretro_save", arguments{"path": "corner.replay.json", "expect": []string{corner}})
	if output, err := a.playhead("test", "corner.replay.json").CombinedOutput(); err != nil || !bytes.Contains(output, []byte("1 passed")) {
		t.Errorf("playhead test: %v\n%s", err, output)
	}
	path := filepath.Join(a.folder, "corner.replay.json")
	replay, _ := os.ReadFile(path)
	if err := os.WriteFile(path, bytes.Replace(replay, []byte(`"left"`), []byte(`"right"`), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := a.playhead("test", "corner.replay.json").CombinedOutput(); err == nil || !bytes.Contains(output, []byte("1 failed")) {
		t.Errorf("playhead test, with another button: %v\n%s", err, output)
	}

	a.watch(booted["session_id"])
}

// watch gets a picture from the viewer, as its page would.
func (a *agent) watch(id json.RawMessage) {
	var link string
	_ = json.Unmarshal(a.call("playhead_status", arguments{})["viewer_url"], &link)
	socket, response, err := new(websocket.Dialer).Dial(strings.NewReplacer("http:", "ws:", "/?", "/socket?").Replace(link), nil)
	if err != nil {
		a.t.Fatal(err)
	}
	defer response.Body.Close()
	defer socket.Close()
	_ = socket.SetReadDeadline(time.Now().Add(30 * time.Second))
	_ = socket.WriteJSON(arguments{"type": "watch", "sessions": []json.RawMessage{id}})
	for {
		kind, message, err := socket.ReadMessage()
		if err != nil {
			a.t.Fatalf("the viewer sent no picture: %v", err)
		}
		if _, file, _ := bytes.Cut(message, []byte("\n")); kind == websocket.BinaryMessage {
			if size, err := png.DecodeConfig(bytes.NewReader(file)); err != nil || size.Width != 256 || size.Height != 224 {
				a.t.Errorf("the viewer's picture: %+v, %v", size, err)
			}
			return
		}
	}
}
