package gdscript

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTame(t *testing.T) {
	var p Project
	p.Learn("func request(item): pass\nfunc randomize(): pass\nvar worker = Thread.new()")
	for given, want := range map[string]string{
		`Time.get_ticks_msec() # Time.get_ticks_msec()`:     `PlayheadClock.get_ticks_msec() # Time.get_ticks_msec()`,
		`print("randomize()", '''a'Time.get_ticks_msec''')`: "",
		`my.Time.get_ticks_msec()`:                          "",
		`Time.get_datetime_dict_from_unix_time(0)`:          "",
		`noise.get_image(4, 4)`:                             "",
		`shop.request(1)`:                                   "",
		`var deck = cards.randomize()`:                      "",
		"randomize()\na.b[1].randomize()":                   "PlayheadChance.reseed_all()\nPlayheadChance.reseed(a.b[1])",
		`var r := RandomNumberGenerator.new()`:              `var r := PlayheadChance.generator()`,
		`x = -get_global_mouse_position().x`:                `x = -PlayheadDesktop.global_mouse_of(self).x`,
		`if not $A/B.get_viewport().get_mouse_position()`:   `if not PlayheadDesktop.mouse_in($A/B.get_viewport())`,
		`return (a as Control).warp_mouse(to)`:              `return PlayheadDesktop.warp_mouse_in((a as Control), to)`,
		`Input.warp_mouse(to)`:                              `PlayheadDesktop.warp_mouse(to)`,
		`n %v.get_playback_position()`:                      `n %PlayheadSounds.position_of(v)`,
		`n + %V.get_playback_position()`:                    `n + PlayheadSounds.position_of(%V)`,
		`pressed.connect(owner.get_tree().quit)`:            `pressed.connect(PlayheadDesktop.quit)`,
		`var lock: Mutex = Mutex.new()`:                     `var lock: PlayheadMutex = PlayheadMutex.new()`,
	} {
		if want == "" {
			want = given
		}
		if got := p.Tame(given); got != want {
			t.Errorf("%s\ngave %s\nwant %s", given, got, want)
		}
	}
}

func TestInstrumentFindsEachStatement(t *testing.T) {
	const script = `@abstract class_name A extends Node
var get: int = {get: 1}.size()
var size: int:
	get: return 1
@abstract func area() -> float
func f(a := {"x": 1},
		b = 2) -> void:
	"""if this: were code"""
	@warning_ignore("unused_variable")
	var g = func(): return 1
	if a: b = 1; b = 2
	match b:
		1, {"x": var y}:
			pass
	call(func():
		b = 3
	, 4)
class Inner:
	static func h(): return 1 \
		# a comment
		+ 2
	func i():
		var sum = 1 \
			# a comment
			+ 2
`
	var x Index
	x.Instrument(script, "a.gd", 1)
	var got []string
	for _, site := range x.Sites {
		got = append(got, fmt.Sprint(x.Functions[site.Function].Name, ":", site.Line))
	}
	const want = "@size_getter:4 f:10 <anonymous lambda>:10 f:11 f:11 f:11 f:12 f:14 f:15 <anonymous lambda>:16 h:19 i:23"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

// Faulty code is Godot's to report, on the line where it is.
func TestAnyTextKeepsItsLines(t *testing.T) {
	parts := strings.Split(`func|f|(|)|[|]|{|}|:|,|;|.|"|'''|\|#|@|$|%|if|else|for|in|match|return|await|get|set|var|=|1|get_tree|quit|randomize|get_image|`+"\n|\n\t|\n\t\t", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 60).Draw(t, "parts"), " ")
		var p Project
		got := new(Index).Instrument(p.Tame(text), "a.gd", 1)
		if p.Translate(Snippet{Code: text, IsEdit: true}); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "20000")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}
