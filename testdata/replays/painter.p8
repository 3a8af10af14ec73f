pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- uses all that a replay holds:
-- two players, the mouse, keys,
-- the seed, the date, two files
#include painter.lua

poke(0x5f2d,1)
pens={pen(20,8),pen(100,12)}
typed,year,luck="",stat(80),flr(rnd(1000))
cls(1)

function _update()
 move(pens[1],0)
 move(pens[2],1)
 while stat(30) do
  typed..=stat(31)
 end
 if btn(🅾️) and btn(❎) then
  cls(1)
 end
end

function _draw()
 foreach(pens,paint)
 if (stat(34)>0) circ(stat(32),stat(33),4,10)
 print(year.." "..luck.." "..typed,2,2,7)
end
