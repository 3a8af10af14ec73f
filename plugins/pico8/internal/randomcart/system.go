package main

// system makes calls on memory and sound, a case each frame, and prints what they leave.
var system = grammar{
	size: 9_000,
	prologue: `cases,shown={},0
function case(body) add(cases,body) end
function p(...)
 local line=shown..":"
 for i=1,select("#",...) do line..=" "..tostr((select(i,...))) end
 printh(line)
end
function sum(from,to)
 local total=0
 for addr=from,to-4,4 do total=(total<<>3)+$addr end
 return tostr(total,1)
end
cartdata"randomcart"
for addr=0,0x30fc,4 do poke4(addr,rnd(-1)) end
for n=0,7 do
 for note=0,31 do poke2(0x3200+n*68+note*2,0x0e18) end
 poke(0x3241+n*68,1+rnd(6),n>4 and rnd(8) or 0,n>5 and 8+rnd(24) or 0)
 for channel=0,3 do poke(0x3100+n*4+channel,rnd(8)\1+rnd{0,0,64}+(rnd(6)<1 and 128 or 0)) end
end
`,
	epilogue: `function _update()
 shown+=1
 if (cases[shown]) cases[shown]()
 p(sum(0,0x400),sum(0x4300,0x4700),sum(0x5e00,0x5f00),sum(0x8000,0x8400),sum(-0x100,0))
 p(stat(16),stat(17),stat(18),stat(19),stat(24),stat(57))
end
`,
	rules: map[string][]string{
		"case": {"case(function() p(<memory>) p(<memory>) p(<read>) end)", "case(function() p(<sound>) p(<memory>) end)", "case(max)"},
		"memory": {
			"<poke>(<addr>,<value>)", "<poke>(<addr>,<value>,<value>,<value>)", "<poke>(<addr>)", "memcpy(<addr>,<addr>,<length>)",
			"memset(<addr>,<value>,<length>)", "reload(<addr>,<addr>,<0:99>)", "dset(<index>,<value>)", "srand(<value>)",
		},
		"read":    {"<peek>(<addr>)", "<peek>(<addr>,<count>)", "@<0:999>,%<0:999>,$<0:999>", "dget(<index>)", "rnd(<value>)", "rnd{<value>,<value>,3}"},
		"sound":   {"sfx(<0:7>)", "sfx(<0:7>,<channel>)", "sfx(<-2:7>,<channel>,<0:31>,<0:12>)", "sfx(<-2:0>,<channel>)", "music(<-1:7>)", "music(<0:7>,0,<0:15>)"},
		"addr":    words(`<0:900> 0x4300+<0:900> 0x8000+<0:900> -<1:200> 0x5e00+<0:99> <0:900>.5 "<0:99>" nil`),
		"length":  words("<0:99> <0:9>.5 -<1:9> nil"),
		"value":   words(`<0:255> <-999:999>.<0:999> 0x<1000:9999>.<1000:9999> "7" "x" nil true`),
		"index":   words("<0:63> <-3:70> <0:9>.5 nil"),
		"count":   words("<0:4> -1 1.5 nil"),
		"channel": words("<-2:3> <0:3> -1 nil"),
		"poke":    words("poke poke2 poke4"),
		"peek":    words("peek peek2 peek4"),
	},
}
