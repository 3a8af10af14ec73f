pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- the cost of each kind of work, to the nearest fiftieth of a frame
t={} for i=1,20 do t[i]={x=i} end
function f(a) return a end
for work in all{
 function() for i=1,9000 do local x=i*2+1 end end,
 function() for i=1,3000 do f(i) g=i if(i%2==0)g+=1
 end end,
 function() for i=1,300 do for e in all(t) do e.x+=flr(rnd(2)) end end end,
 function() for i=1,300 do for k,v in pairs(t) do local s=k.."" end end end,
 function() for i=1,520 do spr(1,i%140,8) end end,
 function() for i=1,200 do circfill(64,64,i%50) rectfill(0,0,i,i) line(0,0,i,90) end end,
 function() for i=1,200 do print("hello world",0,0) end end,
} do
 local before=stat(1) work() p((stat(1)-before+.01)\.02)
end
