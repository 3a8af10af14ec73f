pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a secret colour is set after a slow boot, whose time counts on the display
function dawdle() for i=1,12 do for j=1,32000 do end end end
dawdle() pal(5,133,1)
function _draw() for x=0,127 do line(x,0,x+40,127,x) end end
