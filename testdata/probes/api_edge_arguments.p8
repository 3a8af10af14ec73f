pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
function e(f,...) p(coresume(cocreate(f),...)) end
log=""
function mk(b) return setmetatable({},{__index=function(t,k) log..="g"..tostr(k) return b[k] end,__newindex=function(t,k,v) log..="s"..tostr(k) b[k]=v end,__len=function() log..="l" return #b end}) end
function w(n,f) log="" p(n,coresume(cocreate(f),mk{1,2,3})) end
w("add",function(t) return add(t,4),rawlen(t) end)
w("addi",function(t) return add(t,4,1),rawlen(t) end)
w("del",function(t) return del(t,2) end)
w("deli",function(t) return deli(t,1) end)
w("count",function(t) return count(t),count(t,2) end)


w("ipairs",function(t) for v in ipairs(t) do log..="v" end end)
w("unpack",function(t) return unpack(t) end)

m={__eq=function() p"eq" return true end}
a,b=setmetatable({},m),setmetatable({},m)
p(del({a},b)==nil,count({a},b))
for v in all{a,b} do p"v" end
e(function() for k,v in ipairs(setmetatable({},{__ipairs=function() return inext,{7},0 end})) do p(k,v) end end)
p(sub(nil),sub(),sub(true,1),sub({},1)) p(sub("abc")) p(sub("abc",nil,2),sub("abc","2"),sub("abc",2,"2"),sub("abc",2,false),sub("abc",-0.5),sub("abc",-1.5),sub("abc",2,{}))
p(select("#",sub(nil)),select("#",ord(nil)),select("#",ord"" ),select("#",ord("a",5)),select("#",split(nil)),select("#",split()))
p(ord("abc",2,5)) p(ord("abc",0,2)) p(ord("abc",-1)) p(ord("abc",1,0)) p(ord(123)) p(ord("abc",nil)) p(ord("abc",1,nil)) p(ord("abc",1,-1))
p(#chr(nil),#chr("65"),chr("65"),ord(chr(-1)),ord(chr(65.9)),#chr({}))
function j(t) if(not t)return"nothing"
local r="" for v in all(t) do r..=sub(type(v),1,1)..":"..v.."|" end return r end
p(j(split("a,1",nil,false)),j(split("a,1",",",nil)),j(split("a,1",nil,nil)),j(split("1234",0)),j(split("1234",-1)),j(split("",1)),j(split("","")),j(split("1a2","1")),j(split("a,1",true)),j(split("a,1",",",0)),j(split(true)),j(split("1234",1.5)),j(split("a,1",false)))
p(tonum(),tonum({}),tonum({},4),tonum(nil,4),tonum(12,1),tonum(12,2),tonum(true,2),tonum("12",nil))
p(tostr(1,true),tostr(1,false),tostr(1,nil),tostr(1,"1"),tostr("1",1),tostr(true,1),tostr(nil,1),tostr(1,{}))
p(flr(),ceil(),abs(),sgn(),sqrt(),sin(),cos(),atan2(),min(),max(),mid(),band(),bnot(),shl(),rnd()<1)
p(flr"1.5",abs"-2",min("3",4),max(true,-1),min(1),max(-1),mid(1,2),mid(-1),flr(true),sgn"a",band(true,1),shl(1),shl("1","2"),atan2(1),sqrt"4",abs(true))
p(rnd(0),rnd(nil),rnd"a",rnd{},rnd(true),rnd(false),rnd"5",select("#",rnd{}),srand())
p(pack().n,select(-2,1,2,3)) p(select("2",1,2,3)) p(select(1.5,1,2,3)) p(select("#x",1))
