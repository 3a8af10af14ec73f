package main

// language keeps each variable to one type, so that most cases run to their end: a, b and c are
// numbers, s and z strings, l and m tables with number keys only, o and q objects, f and g
// functions, co a coroutine, and x and y anything. Every loop and function spends fuel.
var language = grammar{
	size: 12_000,
	prologue: `function show(v,deep)
 if (type(v)=="number") return tostr(v,1)
 if (type(v)=="string") return "'"..v.."'"
 if (type(v)~="table" or getmetatable(v) or deep) return tostr(type(v)=="table" and "object" or v)
 local text="{#"..#v
 for k,item in pairs(v) do text..=" "..k.."="..show(item,true) end
 return text.."}"
end
function p(...)
 local line=""
 for i=1,select("#",...) do line..=" "..show((select(i,...))) end
 local plain=""
 for i=1,min(#line,300) do plain..=ord(line,i)>31 and ord(line,i)<127 and line[i] or "\\"..ord(line,i) end
 printh(cases..plain)
 return ...
end
function spent() fuel-=1 return fuel<0 end
meta={__index=function(o,k) return p("index",k) end,__newindex=function(o,k,v) p("newindex",k,v) end}
for name in all(split"add,sub,mul,div,idiv,mod,pow,unm,and,or,xor,not,shl,shr,lshr,rotl,rotr,concat,len,eq,lt,le,call,peek") do
 meta["__"..name]=function(...) p(name,...) return fuel%3>0 and fuel or nil end
end
cases=0
function case(body)
 cases+=1 fuel=30
 a,b,c,s,z,x,y,l,m=1,-2.5,7,"one,2","30",nil,true,{1,2,3},{}
 o,q=setmetatable({},meta),setmetatable({v=1,m=p},meta)
 f,co=p,cocreate(function(...) while true do p(yield(...)) end end)
 g=function(...) return select("#",...),... end
 p(coresume(cocreate(body),4,nil,"arg"))
end
`,
	rules: map[string][]string{
		"case": {
			"case(function(...)\n<locals>\n<stmt>\n<stmt>\n<stmt>\nreturn a,b,s,x,l,m\nend)",
			"case(function(...)\n<locals>\n<stmt>\n<list> <list> <list> <list>\nreturn <values>,l,m\nend)",
			"case(function(...)\n<list> <list> <list> <list> <list> <list>\np(l,m)\n<list> <list> <list> <list>\nreturn l,m\nend)",
			"case(function(...) return <values> end)",
			"case(function(...) return <library> end)",
		},
		"locals": {"", "local a,b,c,s,l=a,b,c,s,l", "local a,x,o,f,m=a,x,o,f,m", "local a,b,c,s,z,x,y,l,m,o,q,f,g=a,b,c,s,z,x,y,l,m,o,q,f,g"},
		"block":  {"<simple>", "<stmt>", "<stmt>\n<stmt>", "<stmt>\n<stmt>\n<stmt>"},
		"loop":   {"if (spent()) break\n<block>", "if (spent()) break\n<block>\nif (<test>) break\n<simple>"},
		"body":   {"if (spent()) return\n<block>\nreturn <values>", "if (spent()) return\n<block>"},
		"stmt": {
			"<simple>", "<simple>", "<simple>", "<simple> <simple>", "local <nvar>=<num>", "local x,y=<values>", "local l=<table>",
			"if <test> then\n<block>\nend", "if <test> then\n<block>\nelseif <test> then\n<block>\nelse\n<block>\nend",
			"if (<test>) <simple>", "if (<test>) <simple> else <simple>", "if (<test>) <simple> <simple> -- note", "if (<test>) return <values>",
			"while (not spent() and (<test>)) <simple>", "while <test> do\n<loop>\nend", "repeat\nlocal c=<num>\n<loop>\nuntil <test>",
			"for <nvar>=<small>,<small> do\n<loop>\nend", "for <nvar>=<num>,<num>,<num> do\np(a,b,c)\n<loop>\nend",
			"for x in all(<lvar>) do\np(x)\n<loop>\nend", "for c,x in <iterator> do\np(c,x)\n<loop>\nend",
			"foreach(<lvar>,function(x,...)\nassert(not spent())\n<block>\nend)",
			"do\n::again::\n<block>\nif (not spent() and (<test>)) goto again\nend",
			"do\nif (<test>) goto skip\ndo\n<block>\nend\n::skip::\nend",
			"function <fvar>(x,...)\n<body>\nend", "local function <fvar>(y,x,...)\n<body>\nend", "function q:m(x,...)\n<body>\nend",
			"for c=1,2 do\nlocal h=f\nf=function(...) c+=1 a+=c if (spent()) return\nreturn c,h(...) end\nend",
			"co=cocreate(function(x,...)\n<block>\nx,y=yield(<values>)\n<body>\nend)\np(coresume(co,<values>))",
			"do\nlocal _ENV=setmetatable({a=<num>},{__index=_ENV})\n<block>\np(a,b)\nend",
		},
		"simple": {
			"<nvar>=<num>", "p(<values>)", "p(<values>)", "p(<library>)", "<nvar><arith>=<num>", "<svar>=sub(<str>,1,20)", "<svar>..=<atom>",
			"x,y=<values>", "a,b,c=<num>,<num>,<num>", "a,l[a],x=<key>,<any>", "l,m=m,l", "<lvar>=<table>", "x=<any>",
			"<list>", "<list>", "<list>", "<call>", "o.k=<any>", "q.v<arith>=<any>", "l[<1:3>]<arith>=<num>",
			"p(coresume(co,<values>))", "p(costatus(co))",
		},
		"list": {
			"<lvar>[<key>]=<atom>", "<lvar>[<key>]=<any>", "<lvar>[<key>]=nil", "l[#l+1]=<atom>", "l[#l]=nil", "add(<lvar>,<any>)", "add(l,<atom>,<1:3>)",
			"del(<lvar>,<atom>)", "p(deli(<lvar>,<key>))", "p(deli(<lvar>))", "rawset(<lvar>,<key>,<atom>)",
			"for i=<small>,<0:20>,<1:3> do <lvar>[i]=<atom> end", "for i=<0:12>,<small>,-1 do <lvar>[i]=<atom> end",
		},
		"iterator": {"pairs(<lvar>)", "ipairs(<lvar>)", "next,<lvar>", "inext,<lvar>", "pairs(<table>)"},
		"call":     {"<fvar>(<values>)", "<fvar>()", "q:m(<values>)", "o(<values>)", `<fvar>"text"`, "<fvar>{<values>}"},
		"values": {
			"<atom>", "<any>", "<any>,<any>", "<num>,<str>", "<any>,<values>", "...", "<any>,...", "<call>", "(<call>)", "unpack(<lvar>)",
			"unpack(<lvar>,<small>,<small>)", "select(<1:3>,<values>)", "select(-1,<any>,<values>)", "ord(<str>,<small>,<small>)",
		},
		"any": {
			"<atom>", "<num>", "<num>", "<str>", "<test>", "<table>", "<lvar>[<key>]", "(<any> and <any> or <any>)", "(<any> or <any>)", "(<call>)", "(...)",
			"(<object> <arith> <any>)", "(<num> <arith> <object>)", "(<atom> .. <object> .. <atom>)", "<unary><object>", "@<object>", "#<object>", "<object>.v", "<object>[<atom>]",
		},
		"atom": words(`<literal> <nvar> <nvar> <svar> x y nil true false 1 2 3 "two" ""`),
		"test": {
			"<nvar> <order> <literal>", "<num> <order> <num>", "<str> <order> <str>", "<any> <equal> <any>", "not <any>", "<test> and <test>", "<test> or <test>",
			"not (<test>)", "(<test>) <equal> (<test>)", "<object> <order> <object>", "<object> <order> <num>", "o <equal> q", "x",
		},
		"num": {
			"<term>", "<term>", "<num> <arith> <num>", "<num> <arith> <num>", "(<num> <arith> <num>)", "<unary> <num>", "<term><arith>(<num>)",
			"#<lvar>", "#<svar>", "<math>(<num>)", "<maths>(<num>,<num>)", "mid(<num>,<num>,<num>)", "count(<lvar>,<atom>)",
			"(<test> and <num> or <num>)", `select("#",<values>)`, "rnd(<num>)", `("<literal>"+<num>)`,
		},
		"term":    words("<nvar> a b c a b c 0 1 2 3 0.5 10 255 0x7fff 0x8000 0x.0001 <literal> <literal>"),
		"literal": words("<0:9> 0 1 2 16 31 32 32767 0x8000 0x7fff.ffff .25 1.5 0b101.01 <0:999>.<0:99999> <0:70000>"),
		"small":   words("<-1:5> 0 1 2 3 1.5"),
		"key":     words("<1:8> 1 2 3 4 5 0 -1 0.5 16 17 100 a #l #l+2 <-9:40>"),
		"str": {
			"<svar>", `"a"`, `""`, `'12'`, `"0x1f.8"`, `" 7 "`, `"-3e2"`, `"1,,b, 2,0b11"`, `"\65\x42\t\0z"`, "[[long]]", `"♥あ"`,
			"<str> .. <str>", "(<num>) .. <str>", "sub(<str>,<small>,<-4:6>)", "tostr(<num>,<0:3>)", "tostr(<atom>)", "type(<any>)", "chr(<num>,<num>)",
		},
		"table": {
			"{<atom>,<atom>}", "{}", "{<values>}", "{<atom>,nil,<atom>,nil,<values>}", "{[<key>]=<any>,<any>,[<key>]=<any>;<any>}",
			"{[<key>]=1,[<key>]=2,[<key>]=3}", "split(<str>)", "split(<str>,<atom>,<atom>)", "{...}",
		},
		"library": {"<function>(<atom>)", "<function>()", "<function>(<any>,<any>)", "<function>(<lvar>,<atom>,<atom>)", "<function>(<str>,<atom>,<atom>)", "<function>(<atom>,<atom>,<atom>)"},
		"function": words(`<math> <maths> mid sub ord chr tonum split count add del deli unpack select type rawlen rawequal rawget
			inext getmetatable assert rnd costatus peek2`),
		"math":   words("flr ceil abs sgn sqrt sin cos bnot"),
		"maths":  words("min max atan2 band bor bxor shl shr lshr rotl rotr"),
		"arith":  words(`+ - * / + - * \ % ^ & | ^^ << >> >>> <<> >><`),
		"unary":  words("- ~"),
		"order":  words("< > <= >="),
		"equal":  words("== ~= !="),
		"nvar":   words("a b c"),
		"svar":   words("s z"),
		"lvar":   words("l l m"),
		"fvar":   words("f g"),
		"object": words("o q"),
	},
}
