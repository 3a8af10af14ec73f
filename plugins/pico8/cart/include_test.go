package cart

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestIncludesAndTheirLocations(t *testing.T) {
	cart := mustRead(t, memory{
		"game/a.p8": withCode("first\n#include src/one.lua\n\t #INCLUDE ..\\lib\\two words.txt \n" +
			"#include tabs.p8:1\n#include bare.p8\n#include empty.p8l\n#include pic.p8.png\nlast -- é\x97\n__gfx__\n"),
		"game/src/one.lua":  "\ufeffone\r\n#include in.lua\r\n♥",
		"game/src/in.lua":   "inner\n",
		"lib/two words.txt": "two\n",
		"game/tabs.p8":      withCode("tab0\n-->8\ntab1\n-->8\ntab2\n__gfx__\n11\n"),
		"game/bare.p8":      "bare\n",
		"game/empty.p8l":    "",
		"game/pic.p8.png":   pictureOf(t, []byte("pic")),
	}, "game/a.p8")
	if want := "first\none\ninner\n\x87\ntwo\ntab1\nbare\npic\nlast -- é\x97\n"; string(cart.Code) != want {
		t.Errorf("got %q, want %q", cart.Code, want)
	}
	last := Location{"a.p8", 11, "last -- é❎"}
	for i, want := range []Location{
		{"a.p8", 4, "first"}, {"src/one.lua", 1, "one"}, {"src/in.lua", 1, "inner"}, {"src/one.lua", 3, "♥"},
		{"../lib/two words.txt", 1, "two"}, {"tabs.p8", 6, "tab1"}, {"bare.p8", 1, "bare"}, {"pic.p8.png", 1, "pic"},
		last, last,
	} {
		if got := cart.Locate(i + 1); got != want {
			t.Errorf("line %d: got %+v, want %+v", i+1, got, want)
		}
	}
}

func TestIncludeInsideAStringOrCommentIsText(t *testing.T) {
	for before, isText := range map[string]bool{
		"-- ": true, "//": true, "n=": true, "--[[\n": true, "s=[==[ ]]\n": true, "s='a\\\n": true, "s='\\z\n": true, "s='\\z\n\n": true,
		"--[[ ]]\n": false, "s='[['\n": false, "s=\"\\\"[[\"\n": false, "-- [[\n": false, "// [[\n": false,
		"---[[\n": false, "-- it's\n": false, "t[ [[a]] ]=1-1/2\n": false,
	} {
		cart := mustRead(t, memory{"a.p8": withCode(before + "#include b.lua\n"), "b.lua": "pasted"}, "a.p8")
		if strings.Contains(string(cart.Code), "pasted") == isText {
			t.Errorf("after %q: got %q", before, cart.Code)
		}
	}
}

func TestBadIncludes(t *testing.T) {
	files := memory{
		"nested.lua": "\n#include gone.lua", "ping.lua": "#include pong.lua", "pong.lua": "#include ./ping.lua",
		"tabs.p8": withCode("-->8\n"), "large.lua": strings.Repeat("-", MaxFileSize), "larger.lua": strings.Repeat("#include large.lua\n", 20),
		"bomb30.lua": "",
	}
	for i := range 30 {
		files[fmt.Sprintf("bomb%d.lua", i)] = strings.Repeat(fmt.Sprintf("#include bomb%d.lua\n", i+1), 2)
	}
	for name, want := range map[string]string{
		"gone.lua":   "a.p8:4: cannot include gone.lua: gone.lua: file does not exist",
		"nested.lua": "nested.lua:2: cannot include gone.lua",
		"ping.lua":   "pong.lua:1: cannot include ./ping.lua: it includes itself",
		"a.p8":       "it includes itself",
		"tabs.p8:a":  "it has no tab 10; its tabs are 0 to 1",
		"bomb0.lua":  "at most 1000 times",
		"larger.lua": "larger.lua:8: cannot include large.lua: a cart may include at most 8 MB",
	} {
		files["a.p8"] = withCode("#include " + name)
		_, err := Read(files, "a.p8")
		wantError(t, err, want)
		if located, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(located.Source, "#include ") {
			t.Errorf("%s: %#v does not show the line", name, err)
		}
	}
}

func TestLongLinesAreQuotedShort(t *testing.T) {
	long := "x='" + strings.Repeat("é", 20_000) + "'"
	cart := mustRead(t, memory{"a.p8": withCode(long)}, "a.p8")
	at := cart.Locate(1)
	if want := long[:mostQuoted-1] + "..."; at.Source != want || cart.WholeLine(at) != long {
		t.Errorf("got %d bytes that start %.300q", len(at.Source), at.Source)
	}
	_, err := Read(memory{"a.p8": withCode("#include " + long)}, "a.p8")
	if wantError(t, err, "the name is over"); len(err.Error()) > 2*mostQuoted {
		t.Errorf("the error has %d bytes", len(err.Error()))
	}
}

func TestTooMuchCodeIsRefusedBeforeItIsCompiled(t *testing.T) {
	files := memory{"a.p8": withCode(strings.Repeat("#include big.lua\n", 8)), "big.lua": strings.Repeat("x=1\n", MaxFileSize/4)}
	_, err := Read(files, "a.p8")
	wantError(t, err, "a.p8:4: with its includes the cart has 6291456 tokens")
	files["big.lua"] = strings.Repeat("--1\n", MaxFileSize/4)
	mustRead(t, files, "a.p8")
}
