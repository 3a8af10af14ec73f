package console

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/plugins/pico8/lua"
)

var update = flag.Bool("update", false, "rewrite docs/pico8-api.md")

// topics follow the manual. Every function that a cart can see must be in one, or else a host command.
var topics = []struct{ name, functions, note string }{
	{"System", "load run stop assert reset flip printh time t stat extcmd trace", "`stat` and `extcmd` are below. `load` of a BBS id is reported."},
	{"Graphics", "clip pset pget sget sset fget fset print cursor color cls camera circ circfill oval ovalfill line rect rectfill rrect rrectfill pal palt spr sspr fillp",
		"`print` has all of P8SCII's control codes, custom fonts, outlines and sound. Its delays end the frame only in [a loop without `flip`](pico8.md#loops-without-flip)."},
	{"Tables", "add del deli count all foreach pairs ipairs next inext pack unpack select", "`pairs` has PICO-8's order over numbers, and a fixed one over other keys."},
	{"Input", "btn btnp", "For two players. The pause button is down for one frame."},
	{"Audio", "sfx music", "With [every waveform, effect, filter and instrument](pico8.md#sound)."},
	{"Map", "mget mset map mapdraw tline", ""},
	{"Memory", "peek peek2 peek4 poke poke2 poke4 memcpy memset reload cstore", "`cstore` writes to the session."},
	{"Math", "max min mid flr ceil cos sin atan2 sqrt abs sgn rnd srand band bor bxor bnot shl shr lshr rotl rotr", "To the last bit."},
	{"Menu", "menuitem", "For [the pause menu](pico8.md#the-pause-menu)."},
	{"Strings", "tostr tostring tonum chr ord sub split type", ""},
	{"Saved data", "cartdata dget dset", "It starts empty, and lasts through `run` and `load`. A cart may use four ids. One of over 64 characters is ignored."},
	{"Metatables", "setmetatable getmetatable rawset rawget rawequal rawlen", "Weak tables keep their entries: `__mode` is reported."},
	{"Coroutines", "cocreate coresume costatus yield", ""},
	{"Inner workings", "_set_fps _update_buttons __flip __type __trace _menuitem", ""},
	{"Frame pacing", "holdframe _startframe _mark_cpu _update_framerate _set_mainloop_exists", "These do nothing, as no frame is shown unfinished or skipped."},
}

const referenceHead = "# PICO-8's API on the builtin engine\n\n" +
	"<!-- Generated: go test ./plugins/pico8/console -run TestReference -update -->\n\n" +
	"The engine follows PICO-8 0.2.7. What it does not model is listed in the result, under `unsupported`, and the cart goes on. " +
	"[Playing PICO-8 carts](pico8.md#how-exact-it-is) has the known differences.\n"

func reference() string {
	var page strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&page, format+"\n", args...) }
	quoted := func(names []string) string { return "`" + strings.Join(names, "` `") + "`" }
	span := func(format string, first, last int) string {
		if first == last {
			return fmt.Sprintf(format, first)
		}
		return fmt.Sprintf(format+" to "+format, first, last)
	}

	line("%s\n## Functions\n\n| topic | functions | notes |\n|---|---|---|", referenceHead)
	for _, topic := range topics {
		line("| %s | %s | %s |", topic.name, quoted(strings.Fields(topic.functions)), topic.note)
	}
	line("\nThese act on the computer or on PICO-8's own interface, and are reported: `serial` %s.", quoted(hostCommands))

	line("\n## stat\n\nAny other number is reported.\n\n| n | gives |\n|---|---|")
	for _, s := range stats {
		line("| %s | %s |", span("%d", s.first, s.last), s.meaning)
	}

	line("\n## extcmd\n\nAny other command is reported.\n\n| command | does |\n|---|---|")
	for _, name := range slices.Sorted(maps.Keys(extCommands)) {
		line("| `%s` | %s |", name, extCommands[name].meaning)
	}

	line("\n## Pokes\n\nThe bits in the last column do nothing here, and are reported when a frame ends with one set.\n\n| address | holds | reported |\n|---|---|---|")
	for _, r := range registers {
		reported := ""
		if r.unmodelled != 0 {
			reported = fmt.Sprintf("%#02x", r.unmodelled)
		}
		line("| %s | %s | %s |", span("%#x", r.first, r.last), r.meaning, reported)
	}
	return page.String()
}

func TestReference(t *testing.T) {
	const path = "../../../docs/pico8-api.md"
	if *update {
		if err := os.WriteFile(path, []byte(reference()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if saved, _ := os.ReadFile(path); strings.ReplaceAll(string(saved), "\r\n", "\n") != reference() {
		t.Error("docs/pico8-api.md is stale: run go test ./plugins/pico8/console -run TestReference -update")
	}
}

func TestTheReferenceHasEveryFunction(t *testing.T) {
	listed := append([]string{"serial"}, hostCommands...)
	for _, topic := range topics {
		listed = append(listed, strings.Fields(topic.functions)...)
	}
	blank, _ := bootCode(t, "")
	globals := globalsOf(blank)
	maps.DeleteFunc(globals, func(_ string, kind lua.Type) bool { return kind != lua.TypeFunction })
	want(t, "functions", slices.Sorted(slices.Values(listed)), slices.Sorted(maps.Keys(globals)))
}

func TestWhatIsNotModelledIsReported(t *testing.T) {
	calls := map[string]string{
		"serial(0x400,0,1)": "serial(0x400)", "stat(108)": "stat(108)", `extcmd"label"`: `extcmd("label")`, "_set_fps(20)": "_set_fps(20)",
		"poke(0x5f40,0x11)": "poke(0x5f40, 0x1)", `setmetatable({},{__mode="k"})`: "__mode", "poke(0x5f56,0x10) mset(0,0,1)": "mset",
	}
	for _, name := range hostCommands {
		calls[name+"()"] = name + "()"
	}
	for code, report := range calls {
		if c, output := bootCode(t, code); len(output.unsupported) != 1 || !strings.HasPrefix(output.unsupported[0], report) || c.State() != Ended {
			t.Errorf("%s reported %q; failure: %v", code, output.unsupported, c.Failure())
		}
	}
}
