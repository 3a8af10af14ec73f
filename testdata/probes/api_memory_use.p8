pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- what each kind of object adds to stat(0), in bytes.
function cost(name,make) local before=stat(0) local kept=make() p(name,(stat(0)-before)*1024) end
function filled(n,sign) local t={} for i=1,n do t[i*sign]=i end return t end
cost("nothing",function() filled(100,1) end)
for n in all{0,1,3,5,100} do
 cost("list",function() return filled(n,1) end)
 cost("hash",function() return filled(n,-1) end)
end
for n in all{3,41,100} do cost("string",function() local s="" for i=1,n do s..="q" end return s end) end
cost("closure",function() return function() end end)
cost("upvalues",function() local a,b=1,2 return function() a+=b end end)
cost("coroutine",function() return cocreate(filled) end)
cost("cycle",function() local t={1} t[1]=t return t end)
