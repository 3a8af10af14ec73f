pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
p("second",stat(13),stat(100),stat(6),t(),peek(0x5f2d),peek(0x5f37),peek(0x5e00),peek(0x5600),peek(0x8000),peek(0x5f26))
p(cartdata"handover",dget(0))
dset(0,dget(0)+1)
flip()
if (stat(6)=="p") run"q"
if (dget(0)\1==2) run()
extcmd"go_back"
flip() flip() flip()
p"still here"
__gfx__
5a
