pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
function _init() flip() flip() end
n=0
function _update60() n+=1 if(btnp(5))p(n,t())
 if(n==25)poke(0x5f4c,1) p(btn(),btnp())
end
