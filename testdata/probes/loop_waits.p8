pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- a wait in print, or a yield outside a coroutine, lets time pass for buttons and sound, but ends no frame.
texts={"a\^1b","a\^3b","\^d2abc","\^d1a b\nc","\^d1\*3a","\^d1a\vb,","\^d3a\^d0bc","\^d1\fc\t"}
poke(0x3241,4,0,32) for i=0,31 do poke2(0x3200+i*2,0x0a20) end
n=0
function _update()
 n+=1 cls()
 if (n==1) sfx(0,0)
 if (n%3==0 and texts[n/3]) p("returns",select("#",print(texts[n/3],0,0)))
 if (n>30) p("yield",yield(1,2))
 p(n,t(),btnp(),stat(50))
end
