pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a secret colour shakes the picture even when it is taken back before it is shown
n=0
function _draw()
 n+=1
 for x=0,127 do line(x,0,x+40,127,x) end
 if (n==2) pal(5,133,1) pal()
end
