pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the first secret colour shakes the picture once, at 60 fps for eight frames.
n=0
function _update60() n+=1 end
function _draw()
 for x=0,127 do line(x,0,x+40,127,x) end
 pal(5,(n==52 or n>70) and 133 or 5,1)
end
