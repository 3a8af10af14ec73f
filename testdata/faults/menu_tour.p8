pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- genuine: menu_tour.json has the picture and the lines after each press
if (stat(6)=="") load("menu_tour.p8","go back","second")
printh("boot "..stat(6))
menuitem(1,"keeps open",function(b) printh("one "..b) menuitem(nil,"❎ got "..b) return true end)
menuitem(3|0x300,"a label that is much too long",function(b) printh("three "..b) end)
menuitem(5|0x2000,"stretch",function(b) printh("five "..b) if (b>2) mode=3
end)
mode=0
function _update() if (btn()&63>0) printh("leaked "..btn())
end
function _draw()
 for i=0,15 do rectfill(i*8,0,i*8+7,127,i) end
 pal(6,9,1) pal(7,8,1) poke(0x5f2c,mode)
end
