pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- sound that starts at the end of a slow frame has not played on through it
for a=0x3200,0x323f,2 do poke2(a,0x0e18) end
poke(0x3241,16)
poke(0x3100,0,0x41,0x42,0x43)
function dawdle() for i=1,12 do for j=1,32000 do end end end
dawdle()
music(0)
printh(select("#",sfx()))
n=0
function _update()
 n+=1
 if (n==4) dawdle() sfx(0,1)
 if (n==1 or n==5) printh(stat(20)..","..stat(21))
end
