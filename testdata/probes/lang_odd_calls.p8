pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
function e(f) p(coresume(cocreate(f))) end
hundreds=setmetatable({},{__index=function(t,k) return k+100 end,__len=function() return 50 end})
e(function() return rnd({1,2},{5,5}),rnd({1},"word"),rnd(hundreds),rnd({1},hundreds) end)
e(function() return rnd({1,2},nil) end)
e(function() return rawequal(1) end)
e(function() return rawget({}) end)
e(function() return rawset({},1) end)
m={} for n in all(split"peek,peek2,peek4,not,unm,len") do m["__"..n]=function(...) p(n,...) end end
o=setmetatable({},m)
e(function() return @o,%o,$o,-o,#o,~o end)
