pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- every stat's count and type, the pause menu and traces.
for n in all(split"3,4,5,6,7,8,11,12,13,14,15,16,20,24,26,27,28,29,30,31,32,33,34,35,36,37,38,39,46,50,54,56,57,64,71,72,100,101,104,110,120,121,122,124,255,-1") do
 p(n,select("#",stat(n)),stat(n))
end
for n in all{0,1,2,9,80,95,99,103,106,109} do p(n,type(stat(n))) end
function box() p(stat(12),stat(13),stat(14),stat(15)) end
for i=0,7 do menuitem(i,"a") box() end
menuitem(1) box() menuitem(2,nil,max) box() menuitem(nil,"x") box() menuitem(3,"") box() menuitem(0x301,5) box()
p(select("#",menuitem(2,"b",box)),_pausemenu[2].label,_pausemenu[2].callback==box,type(_pausemenu[1].callback))
p(extcmd()) p(extcmd"set_title") exit() shutdown()
for name in all(split"holdframe,_update_buttons,reset,printh,cartdata,ls") do p(name,select("#",_ENV[name]())) end
p(__type(1),__trace==trace)
p(trace()) p(trace("a",2)) p(trace("x",0)) p(trace(5)) p(trace{})
function outer() local function inner() yield() p(trace"m") end inner() end
c=cocreate(function() outer() end) coresume(c) p(trace(c)) p(trace(c,"at")) coresume(c)
setmetatable({},{__gc=function() p"never" end}) stat(0)
p(cartdata"a",cartdata"b")
