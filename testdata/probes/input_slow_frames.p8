pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- a frame that is over budget brings a held button's next repeat nearer
n=0
function _update() n+=1
 if(btnp(5))p(n)
 if(n==3)for i=1,17 do reload() end
 if(n==20)for i=1,320 do cls() end
 if(n==40)for i=1,4 do for j=1,20000 do local x=j*j end end
end
