package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/lockstep"
	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestMain(m *testing.M) {
	serveTrial()
	m.Run()
}

// direct returns a way to call the tools without a host.
func direct(t *testing.T) func(name, format string, args ...any) string {
	backend := lockstep.New(engine).Plugin()
	t.Cleanup(func() { backend.Sessions.CloseAll(context.Background()) })
	return func(name, format string, args ...any) string {
		return backend.Tool(name).Run(t.Context(), &tool.Call{Client: "test"}, fmt.Appendf(nil, format, args...)).Text
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s in it", got, want)
	}
}

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRefusals(t *testing.T) {
	needPong(t)
	folder, call := t.TempDir(), direct(t)
	rom, _ := os.ReadFile(pong)
	contains(t, call("boot", `{"rom_path":%q}`, write(t, folder+"/GAME.NES", rom)), `"core":"nestopia"`)
	contains(t, call("peek", `{"addr":2047}`), `{"rows":["0x07ff: 00"]}`)
	contains(t, call("peek", `{"addr":2048}`), "0x800 is not within memory")
	for _, data := range [][]byte{nil, rom[:10], []byte("<html>Not found</html>")} {
		contains(t, call("boot", `{"rom_path":%q}`, write(t, folder+"/bad.nes", data)), "the core nestopia cannot load bad.nes")
	}
	contains(t, call("boot", `{"rom_path":%q,"core":%q}`, pong, installedCores()["nestopia"]), "there is no core named")

	t.Setenv(coresVariable, folder)
	write(t, folder+"/torn_libretro.so", []byte("\x7fELF"))
	got := call("boot", `{"rom_path":%q}`, pong)
	contains(t, got, "no core takes a file such as efp.nes: the cores are [torn]")
	contains(t, got, "torn_libretro.so cannot be loaded")
}

// On this core x is a turbo a, and in this game a is thrust.
func TestTurboButtonsAreLeftOut(t *testing.T) {
	needPong(t)
	call := direct(t)
	after := func(buttons string) string {
		call("boot", `{"rom_path":%q,"snapshots":false}`, pong)
		return call("step", `{"buttons":[%s],"frames":100,"watch":["u32[0x15]"]}`, buttons)
	}
	_, still, _ := strings.Cut(after(""), `"screen"`)
	turbo := after(`"x"`)
	contains(t, turbo, strings.TrimSuffix(still, "}"))
	contains(t, turbo, `"warnings":["a button that is turbo`)
	if strings.Contains(after(`"a"`), still) {
		t.Error("a does nothing either")
	}
}

func TestAClosedGameLeavesNothing(t *testing.T) {
	needPong(t)
	defer debug.SetGCPercent(debug.SetGCPercent(1)) // to trip over any stale pointer of C's
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	rom, _ := os.ReadFile(pong)
	used := map[*callbacks]bool{}
	for range 3 {
		c, err := openCoreFor(pong, "")
		if err != nil {
			t.Fatal(err)
		}
		c.info.needsPath = true
		g, err := start(c, lockstep.Launch{Path: pong}, rom, &lockstep.Output{}, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		if kept, _ := os.ReadFile(filepath.Join(g.folder, "efp.nes")); !bytes.Equal(kept, rom) {
			t.Error("a core that needs a path has no copy of the ROM")
		}
		used[g.frontend.callbacks] = true
		g.Close()
	}
	mapped, _ := os.ReadFile("/proc/self/maps")
	if files, _ := os.ReadDir(temp); len(files) > 0 || len(used) > 1 || bytes.Contains(mapped, []byte(temp)) {
		t.Errorf("the files %v, %d sets of callbacks, or a loaded library", files, len(used))
	}
}

func TestPixelFormats(t *testing.T) {
	for format, c := range map[pixelFormat]struct {
		pixel []byte
		want  color.RGBA
	}{
		xrgb8888: {binary.NativeEndian.AppendUint32(nil, 0x77ff8001), color.RGBA{0xff, 0x80, 0x01, 0xff}},
		rgb565:   {binary.NativeEndian.AppendUint16(nil, 0b11111_100000_00001), color.RGBA{0xff, 0x82, 0x08, 0xff}},
		xrgb1555: {binary.NativeEndian.AppendUint16(nil, 0b1_11111_10000_00001), color.RGBA{0xff, 0x84, 0x08, 0xff}},
	} {
		const pitch = 8
		var f frame
		f.capture(&append(make([]byte, pitch), c.pixel...)[0], 1, 2, pitch, format)
		if picture := f.decode(nil); picture.RGBAAt(0, 1) != c.want || picture.RGBAAt(0, 0) != (color.RGBA{A: 0xff}) {
			t.Errorf("format %d: got %v, want black and then %v", format, picture.Pix, c.want)
		}
	}
}
