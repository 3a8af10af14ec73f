pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
p("top",t(),btn(),btnp(),stat(6),rnd(),cartdata"probe_run",dget(0))
marks={0,0x4300,0x5600,0x5f80,0x5f2d,0x5f24,0x5f26,0x5f40,0x5f70,0x6000,0x8000}
for a in all(marks) do p(@a) end
n=0
function _update() n+=1 p(n,t(),btn(),btnp())
 if n==3 and stat(6)=="" then dset(0,5) poke(1,9) cstore(1,1,1) for a in all(marks) do poke(a,1) end run"again" end
 if(n==1)p(@1)
end
