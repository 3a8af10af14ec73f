pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- pal of one number, del of nil, and unpack of what is no number
function p(...) local s="" for i=1,select("#",...) do s..=" "..tostr((select(i,...))) end printh(s) end
for n in all{-32768,-256,-3,-2,-1,-.5,0,.5,1,2,3,4,255,256} do
 pal(1,2) pal(1,3,1) pal(1,4,2) palt(5,true)
 pal(n)
 p(n,@0x5f01,@0x5f11,@0x5f61,@0x5f05)
end
l={1,nil,3,4} p(del(l,nil)) p(unpack(l,1,4))
l={1,nil,3,4} p(del(l)) p(unpack(l,1,4))
l={1,2,3,4} p(del(l,nil)) p(unpack(l,1,4))
l={nil,nil,3,4} p(del(l,nil)) p(unpack(l,1,4))
for bounds in all{{"2","3"},{{},2},{1,"x"},{1,false},{1.9,2.9}} do
 p(coresume(cocreate(function() return unpack({1,2,3},bounds[1],bounds[2]) end)))
end
