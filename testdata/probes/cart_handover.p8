pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- needs: cart_handover_second.p8
p("first",stat(100),stat(6),peek(0x8000))
if peek(0x8000)==0 then
 poke(0x5f2d,1) poke(0x5f37,1) cartdata"handover" dset(0,0x.0003) poke(0x5600,4) poke(0x8000,5) cursor(9,9) menuitem(1,"x")
 flip()
 load("cart_handover_second.p8","back","p")
end
function _draw() cls(2) end
__gfx__
5a
