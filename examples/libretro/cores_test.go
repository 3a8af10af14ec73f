package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/sdktest"
)

func lacks(t testing.TB, what string) {
	if os.Getenv("CI") != "" {
		t.Fatal("this needs " + what)
	}
	t.Skip("this needs " + what)
}

func needCore(t testing.TB, name string) {
	if installedCores()[name] == "" {
		lacks(t, "Debian's package of the core "+name)
	}
}

func TestDebiansCores(t *testing.T) {
	t.Parallel()
	plugin := sdktest.Build(t, ".")
	for _, c := range []struct {
		core, extension string
		rom             []byte
		// right is byte 2 of RAM while that is held, or 0 if the core shows no RAM.
		right int
		// also is an expression that holds on the console's own addresses.
		also string
	}{
		{"gambatte", "gb", gameBoyROM, 1, "ram[0xc000] == 0x42"},
		{"mgba", "gb", gameBoyROM, 1, "ram[0xc000] == 0x42 && ram[0x1fff] == ram[0xdfff]"},
		{"mgba", "gba", advanceROM, 0x10, "ram[0x2040000] == 0x42 && u32[0x3000000] == 0x43"},
		{"desmume", "nds", dsROM, 0, ""},
		{"bsnes_mercury_accuracy", "sfc", snesROM, 1, "ram[0x7e0000] == 0x42"},
		{"bsnes_mercury_balanced", "sfc", snesROM, 1, "ram[0x810000] == 0x42"},
		{"bsnes_mercury_performance", "sfc", snesROM, 1, "ram[0x828000] == 0 && ram[0x848000] == 0x78"},
		{"mednafen_pce_fast", "pce", pcEngineROM, 2, "ram[0x7fff] >= 0"},
		{"mednafen_vb", "vb", virtualBoyROM, 0, ""},
		{"mednafen_wswan", "ws", wonderSwanROM, 0, ""},
	} {
		t.Run(c.core+"/"+c.extension, func(t *testing.T) {
			needCore(t, c.core)
			t.Parallel()
			path, call := write(t, filepath.Join(t.TempDir(), "game."+c.extension), c.rom), direct(t)
			contains(t, call("boot", `{"rom_path":%q,"core":%q}`, path, c.core), `"state":"ready"`)
			call("step", `{"frames":5,"buttons":["right"]}`)
			if c.right == 0 {
				contains(t, call("peek", `{"addr":0}`), "does not show its RAM")
			} else {
				holds := fmt.Sprintf("ram[0] == %d && ram[2] == %d && %s", marker, c.right, c.also)
				contains(t, call("read", `{"globals":[%q]}`, holds), ":true}")
			}
			sdktest.Run(t, sdktest.Config{Path: plugin, Open: sdktest.Call{Tool: "boot", Arguments: map[string]any{"rom_path": path, "core": c.core}}})
		})
	}
}

func TestPlayStationWithoutABIOS(t *testing.T) {
	needCore(t, "mednafen_psx")
	t.Setenv(systemVariable, "")
	got := direct(t)("boot", `{"rom_path":%q,"core":"mednafen_psx"}`, write(t, t.TempDir()+"/idle.exe", playStationProgram))
	contains(t, got, "the core mednafen_psx crashed (Error opening file")
	contains(t, got, "give it any BIOS that it needs in "+systemVariable)
}

func TestPlayStationWithABIOS(t *testing.T) {
	needCore(t, "mednafen_psx")
	t.Parallel()
	folder := t.TempDir()
	for _, region := range []string{"scph5500", "scph5501", "scph5502"} {
		write(t, filepath.Join(folder, region+".bin"), playStationBIOS)
	}
	sdktest.Run(t, sdktest.Config{Path: sdktest.Build(t, "."), Env: []string{systemVariable + "=" + folder}, Open: sdktest.Call{
		Tool: "boot", Arguments: map[string]any{"rom_path": write(t, folder+"/idle.exe", playStationProgram), "core": "mednafen_psx"},
	}})
}

func TestFaultyCore(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		lacks(t, "a C compiler")
	}
	folder, call := t.TempDir(), direct(t)
	if text, err := exec.Command("cc", "-shared", "-fPIC", "-Wl,-z,relro,-z,now", "-o", folder+"/faulty_libretro.so", "testdata/faulty.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	t.Setenv(coresVariable, folder)
	boot := func(fault string) string {
		return call("boot", `{"rom_path":%q}`, write(t, folder+"/a.fault", []byte(fault)))
	}
	for fault, want := range map[string]string{
		"crash":         "no bios.bin; SIGABRT: abort) on a.fault",
		"refuse":        "no bios.bin); give a ROM for its console (fault)",
		"random":        "plays a.fault differently each time",
		"inexact":       "goes back by replaying, as its saved states are not exact",
		"crash in save": "SIGABRT: abort) on a saved state",
		"none":          `"log":["mixed -7 2.5 beef 1099511627776 z   9 100%"]`,
	} {
		got := boot(fault)
		if contains(t, got, want); !strings.HasPrefix(got, "{") {
			continue
		}
		// The core has 10 frames a second.
		var at0 struct{ Values map[string]int }
		_ = json.Unmarshal([]byte(call("read", `{"globals":["u32[0]"]}`)), &at0)
		call("step", `{"frames":300}`)
		call("seek", `{"frame":250}`)
		contains(t, call("read", `{"globals":["u32[0]","u32[4]"]}`), fmt.Sprintf(`{"u32[0]":%d,"u32[4]":251}`, at0.Values["u32[0]"]+25))
	}
}

func TestMemoryMap(t *testing.T) {
	chip := []byte{0, 1, 2, 3, 4, 5, 6, 7}
	m := memoryMap{
		{start: 0x104, length: 1}, // a register, which hides what follows
		{chip: &chip[0], start: 0x100, length: 8},
		{chip: &chip[0], start: 0x200, selects: 0xf00, offset: 2, length: 6},
		{chip: &chip[0], start: 0x302, selects: 0xf02, disconnect: 2, length: 8},
		{chip: &chip[0], start: 0x400, selects: 0xf00},
	}
	for addr, want := range map[int]string{0x102: "[2 3]", 0x106: "[6 7]", 0x204: "[6 7 4]", 0x306: "[2 3]", 0x400: "[]", 0x500: "[]"} {
		if got := fmt.Sprintf("%d", m.read(addr, 3)); got != want {
			t.Errorf("at %#x: got %s, want %s", addr, got, want)
		}
	}
}
