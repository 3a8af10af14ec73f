pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
p(cartdata"probe_edges") p(dset(64,1),dget(-1)) p(memcpy()) p(memset()) p(reload()) p(poke()) p(srand(5)) p(peek()) p(peek(0,nil))
p(select("#",peek(0,9000)),select("#",peek4(0,9000)),select("#",peek(0,-1)))
poke(0xffff,1,2) p(@0,@0xffff,peek(0xffff,2)) p(%0xffff) memset(0xfffe,7,4) p(@0,@1,@0xffff)
memcpy(0x7ff0,0xfffe,4) p(peek(0x7ff0,4)) memset(0,1,-1) p(@0,@0x7000) memset(0x8000,3,0x8000) p(@0x8000)
poke(0x4300,9,9,9,9) p(reload(0x4300,0x42ff,4)) p(peek(0x4300,4))
p(reload(0x4300,0,4),reload(0x4300),cstore(0,0,4))
poke(0,5) reload(0,0,nil) p(@0) reload(0,0) p(@0)
printh() printh(nil) printh({}) printh(true) printh("a\nb") printh("a\0b") printh(setmetatable({},{__tostring=function() return "ts" end}))
p(btn(0,8),btn(8),btn(-1),btn(0,-1),btnp(0,8),btn("a"),btn(nil,nil))
poke(0x2000,5) poke(0,9) p(reload(0x10,16)) p(@0,@0x2000)
