pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- random assignments to number keys, with the length and the order of pairs after each round.
for n=1,40 do
 local l={unpack({1,2,3,4,5,6,7,8,9},1,rnd(10))}
 local line,range="",4+n%5*6
 for round=1,6 do
  local removing=rnd()
  for i=1,rnd(20) do
   local k=rnd()<.1 and rnd{0,-1,.5,100,-7,2.5} or ceil(rnd(range))
   l[k]=rnd()>removing or nil
  end
  line..=" #"..#l
  for k in pairs(l) do line..=" "..k end
 end
 p(line)
end
