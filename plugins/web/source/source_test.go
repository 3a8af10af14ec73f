package source

import (
	"slices"
	"testing"
)

func TestOnlyExpressionsThatCanChangeNothingArePlain(t *testing.T) {
	for expression, want := range map[string]bool{
		"a.b >= 1 && c != d || e === f": true, "Math.abs(x) <= 2": true, "list.some((e) => e.hp < 0)": true, "({keys: [a ? 'x' : 'y']})": true,
		"a = 1": false, "a.b++": false, "--a": false, "a ||= 1": false, "a >>>= 1": false, "delete a.b": false, "f()": false, "list.pop()": false, "new A": false,
		"list.map(f)": false, "list.map((e) => (e.hp = 0))": false, "tag`x`": false, "1); f(); (1": false, "1 +": false,
	} {
		if IsPlain(expression) != want {
			t.Errorf("IsPlain(%q) is %v", expression, !want)
		}
	}
}

func TestFreeNames(t *testing.T) {
	for code, want := range map[string][]string{
		"a.b + c[d]": {"a", "c", "d"}, "function (x) { let y; return x + y + z }": {"z"}, "move(dt) { this.x += dt * speed }": {"speed"},
		"#hit() { super.hit(n) }": {"n"}, "let a = b; return a": {"b"},
	} {
		if got := FreeNames(code); !slices.Equal(got, want) {
			t.Errorf("%s has %q", code, got)
		}
	}
}

func scriptWithMap(text, sourceMap string) *Script {
	set := &Set{Origin: "http://game.localhost", TextOf: func(string) string { return text }, Read: func(string) []byte { return []byte(sourceMap) }}
	script := &Script{URL: set.Origin + "/dist/app.js", SourceMapURL: "app.js.map", EndLine: 9}
	set.Add(script)
	return script
}

func TestPlacesComeFromTheMap(t *testing.T) {
	const sourceMap = `{"version":3,"sources":["../src/a.ts"],"sourcesContent":["// é\r\nlet score = 1;\r\n"],"names":["score"],"mappings":"KACA,IAAIA"}`
	for _, saved := range []string{sourceMap, "\ufeff" + sourceMap, ")]}'\n" + sourceMap} {
		script := scriptWithMap(`"😀";let e=1`, saved)
		if place := script.PlaceOf(Point{0, 9}); place.File != "src/a.ts" || place.Line.Line != 2 || place.Source != "let score = 1;" {
			t.Errorf("the place is %+v", place)
		}
		if got := script.Spellings("score"); !slices.Equal(got, []string{"score", "e"}) {
			t.Errorf("score is spelt %q", got)
		}
	}
}

func FuzzABrokenMapBreaksNothing(f *testing.F) {
	for _, mappings := range []string{"AAAA", "DDDDD", "A,,;;;;;;;;;;;;gggggggggggggggggggggB", "!?", "AA+/////DA;AACA"} {
		f.Add(mappings)
	}
	f.Fuzz(func(_ *testing.T, mappings string) {
		script := scriptWithMap("a;\nb", `{"sources":["a","b"],"names":["n"],"mappings":"`+mappings+`"}`)
		for _, point := range script.Statements() {
			script.PlaceOf(point)
			script.SourceNames(point, Point{9, 9})
		}
		script.Spellings("n")
	})
}
