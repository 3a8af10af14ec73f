pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- a local is read when its operator runs; an upvalue, a global and a field are read in turn
do local a=1 local function f() a=2 return 0 end p(a+f()) a=1 p(a..f()) a=1 p(a<f()+2) a=1 a+=f() p(a) end
do local a=1 local function f() a=2 return 0 end; (function() p(a+f()) end)() end
g=1 function h() g=2 return 0 end p(g+h())
local k=1 local t={} local function nk() k=2 return "v" end t[k]=nk() p(t[1],t[2])
function m() local i,t=1,{} t[i],i=5,2 p(t[1],t[2],i) i,t[i]=3,6 p(t[2],t[3]) local a,a2=1,2 a,a=7,8 p(a) end m()
function n(a,b) a=b and a p(a) a={a} p(a[1]) b=(b or 1)+(a and 2) p(b) end n(1,false) n(3,4)
for a in all{false,1} do for b in all{false,2} do for c in all{false,3} do
 p(a and b or c,a or b and c,(a or b) and c,a and (b or c),not a and b,not(a and b) or c,a and b and c,a or b or c,(a and b)==(b and c))
end end end
fs={} i=0
::again:: local v=i add(fs,function() v+=10 return v end) i+=1 if(i<3)goto again
p(fs[1](),fs[2](),fs[1](),fs[3]())
fs={} i=0 while i<2 do i+=1 local j=i fs[i]=function() return j end end p(fs[1](),fs[2]())
fs={} for k,v in ipairs{5,6} do fs[k]=function() v+=1 return v end end p(fs[1](),fs[1](),fs[2]())
function va(a,b,...) local x,y=... if(a>0)return va(a-1,b,y,x,...)
return select("#",...),x,y end p(va(3,0,1,2)) p(va(0))
o=setmetatable({},{__concat=function(a,b) return "("..tostr(a)..tostr(b)..")" end}) p(1 ..2 ..o..3 ..4,o..o..o)
o=setmetatable({},{__add=function(a,b) return type(a) end,__mul=function(a,b) return type(b) end,__lt=function(a,b) return a==1 end}) p(1+o,o+1,2*o,1<o,o<1,1>o,o>=1,1<=o)
t={unpack({1,2,3},1,3)} p(#t) t={0,(unpack{1,2})} p(#t) t={1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17} t[18]=1 t[20]=1 p(#t)
c=cocreate(function() local s=0 for v in function() return yield() end do s+=v end return s end) coresume(c) coresume(c,1) coresume(c,2) p(coresume(c))
c=cocreate(yield) p(coresume(c,1,2)) p(coresume(c,3)) p(costatus(c))
for i=-32766,-32768,-1 do p(i) end for i=0,1,0 do p"never" end for i=1,3 do local j=i i=9 p(j) end
function e(...) p(coresume(cocreate(function(...) return ... end),...)) end e(nil,1,nil) e(1,2,nil,4,nil,nil) e(nil,nil,1)
