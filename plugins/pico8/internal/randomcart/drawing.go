package main

// drawing shows one case a frame, each from a clean draw state over a sheet and a map of noise.
var drawing = grammar{
	size: 13_000,
	prologue: `cases,shown={},0
function case(body) add(cases,body) end
function p(...)
 local line=shown..":"
 for v in all(pack(...)) do line..=" "..tostr(v) end
 printh(line)
end
for addr=0,0x30fc,4 do poke4(addr,rnd(-1)&rnd(-1)) end
memcpy(0x8000,0,0x3100)
`,
	epilogue: `function _draw()
 shown+=1
 reset() tline(13) memcpy(0,0x8000,0x3100) cls(1)
 if (cases[shown]) cases[shown]()
 p(peek4(0x5f20,3))
end
`,
	rules: map[string][]string{
		"case": {"case(function() <state> <draw> <state> <state> <draw> <draw> end)", "case(function() <state> <state> <draw> p(<draw>) p(<read>) end)"},
		"state": {
			"p(color(<color>))", "p(camera(<near>,<near>))", "p(clip(<x>,<x>,<size>,<size>,<flag>))", "p(cursor(<x>,<x>))", "p(fillp(<pattern>))",
			"p(pal(<color>,<color>,<0:2>))", "p(pal(<odd>,<odd>))", "pal({<color>,<color>,<odd>,[0]=<color>},<0:2>)", "pal(<odd>)",
			"p(palt(<color>,<flag>))", "p(palt(<pattern>))", "poke(0x5f5e,<0:255>)", "poke(0x5f34,<0:3>)", "poke(0x5f36,<option>)",
			"poke(0x5f38,<0:8>,<0:8>,<0:9>,<0:9>)", "poke(0x5f57,<0:255>)", "poke(0x5f58,<0:127>)", "poke(0x5f2c,<mode>)",
			"sset(<x>,<x>,<color>)", "mset(<near>,<near>,<sprite>)", "fset(<sprite>,<0:8>,<flag>)",
		},
		"draw": {
			"<box>(<x>,<x>,<x>,<x><pen>)", "<box>(<x>,<x>,<x>,<x><pen>)", "<round>(<x>,<x>,<size><pen>)", "<rounded>(<x>,<x>,<size>,<size>,<near><pen>)",
			"pset(<x>,<x><pen>)", "line(<x>,<x><pen>)", "spr(<sprite>,<x>,<x>)", "spr(<sprite>,<x>,<x>,<cells>,<cells>,<flag>,<flag>)",
			"sspr(<x>,<x>,<size>,<size>,<x>,<x>)", "sspr(<x>,<x>,<size>,<size>,<x>,<x>,<size>,<size>,<flag>,<flag>)",
			"map(<near>,<near>,<x>,<x>,<cells>,<near>,<odd>)", "map(<near>,<x>)", "tline(<x>,<x>,<x>,<x>,<near>,<near>,<step>,<step>)",
			`print("<text><text><text>",<x>,<x><pen>)`, `print("<text><text>"<pen>)`, "print(<odd>,<x>,<x>)",
		},
		"read": {"pget(<x>,<x>)", "sget(<x>,<x>)", "mget(<x>,<x>)", "fget(<sprite>)", "fget(<sprite>,<odd>)"},
		"text": {
			"ab", "Hi 9", "♥あ", `\n`, `\t`, `\b`, `\r`, `\f<0:9>`, `\#<0:9>`, `\-<0:9>`, `\|j`, `\+<0:9>k`, `\*3x`, `\v<0:9>,`,
			`\^wx`, `\^tx`, `\^ix`, `\^px`, `\^=x`, `\^-b`, `\^j<10:99>`, `\^x<1:9>`, `\^y<1:9>`, `\^o<100:999>x`, `\^:447cb67c3e7f0106`,
		},
		"x":       words("<0:127> <0:127> <0:127> <-30:160> <-9:130>.<0:99> <-400:400> <odd>"),
		"near":    words("<-9:20> <-3:9>.<0:99> 0 <odd>"),
		"size":    words("<0:60> <0:12> <-20:140> <0:30>.<0:99> <odd>"),
		"cells":   words("<1:4> <-1:17> <0:3>.<0:99> <odd>"),
		"step":    words("0.125 0 -0.<0:999> 0.<0:999> <odd>"),
		"sprite":  words("<0:255> <-20:300> <0:20>.5 <odd>"),
		"color":   words("<0:15> <0:255> <-20:0> 0x1<0:9><10:99>.<1000:9999> <odd>"),
		"pen":     {"", ",<color>", ",<0:15>"},
		"odd":     words(`nil true "3" "x" -1 0 1 -0.5 16 128 256`),
		"flag":    words("true false nil 0"),
		"pattern": words("<0:32767> 0x<1000:9999>.<0:9> 0x5a5a.c 0"),
		"option":  words("0x02 0x08 0x10 0x40 0x80"),
		"mode":    words("1 2 3 5 6 7 129 130 131 133 134 135"),
		"box":     words("rect rectfill oval ovalfill line"),
		"round":   words("circ circfill"),
		"rounded": words("rrect rrectfill"),
	},
}
