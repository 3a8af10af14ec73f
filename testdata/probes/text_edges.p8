pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the cursor beyond a byte, decorations, stripes, and codes cut short.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() poke(0x5f58,0x13) r(print("\^#bbb\#4a",20,20,149)) end,
function() poke(0x5f58,0x13) r(print("\f3\f3bb\f3\fz",20,20,1)) end,
function() poke(0x5f58,0x13) r(print("a\#4\^-#b\#4\#4",20,20,97)) end,
function() poke(0x5f58,0x13) r(print("b\^#\^#aa\f3",20,20,133)) end,
function() poke(0x5f58,0x13) r(print("bbbaa\#4",20,20,102)) end,
function() poke(0x5f58,0x13) r(print("\f3\fz\f3aa\#4",20,20,108)) end,
function() poke(0x5f58,0x13) r(print("\#4aa\f3\^-#\#4",20,20,40)) end,
function()  r(print("\^#\^-#\fz\#4\f3a",20,20,179)) end,
function() poke(0x5600,9,1,7,0,0,3,7) r(print("\014\^u\^w\015x",20,20,7)) end,
function() poke(0x5600,1,1,1,3,2,0,20) r(print("\014\^u\^p\^tx",20,20,7)) end,
function() poke(0x5600,5,9,10,3,0,3,20) r(print("\014\^ug,x",20,20,7)) end,
function() poke(0x5600,2,1,8,1,0,0,0) r(print("\014\^u\^iax",20,20,7)) end,
function() poke(0x5600,1,4,2,3,0,3,7) r(print("\014\^u\*1x",20,20,7)) end,
function() poke(0x5600,5,4,2,0,0,1,0) r(print("\014\^u\|wx",20,20,7)) end,
function() poke(0x5600,7,10,10,3,0,2,20) r(print("\014\^u\^ix",20,20,7)) end,
function() poke(0x5600,9,5,5,3,0,0,20) r(print("\014\^u\^iax",20,20,7)) end,
function() poke(0x5600,6,8,8) r(print("\014\^o301b",20,20,7)) end,
function() poke(0x5600,6,8,8) r(print("\014\^o308b",20,20,7)) end,
function() poke(0x5600,7,8,8) r(print("\014\^i\^o304b",20,20,7)) end,
function() poke(0x5600,6,8,8) r(print("\014\^i\^o310h",20,20,7)) end,
function() poke(0x5600,4,8,8) r(print("\014\^i\^o308g",20,20,7)) end,
function() poke(0x5600,7,8,8) r(print("\014\^w\^o310b",20,20,7)) end,
function() poke(0x5600,7,8,8) r(print("\014\^w\^o320d",20,20,7)) end,
function() poke(0x5600,7,8,8) r(print("\014\^w\^o320h",20,20,7)) end,
function() cursor(-5,300) r(cursor()) end,
function() print("a",-5,20) r(print("bbb")) end,
function() print("a",-5,-30) poke(0x5f27,3) r(cursor()) end,
function() r(print("\^p7♥\^-wq",7,76,8),print("\^w\^-pab",7,20),print("\^w\^t\^=ab",7,40),print("\^w\^=ab",7,60)) end,
function() poke(0x5f5e,0x35) print("\#ea\^o6ffa\^ua",10,10,15) end,
function() print("\^o$7f\f2g,x",10,10,3) end,
function() clip(0,0,85,128) poke(0x5f36,128) r(print("\^wabcdefg",61,20)) end,
function() clip(2,98,50,12) cursor(10,124) r(print("a")) end,
function() cursor(8,120) r(print("hi\^r58g,")) end,
function() r(print("\^t\*4\vd♥\n x",103,50,10),print("♥\vz♥\v2ab",20,20)) end,
function() r(print("\tx",-8,6),print("a\tx",-30,16)) end,
function() r(print("a\+",20,20),print("a\^o3",20,30),print("a\^:ff",20,40),print("a\-",20,50)) end,
function() r(print("a\^@5f260002\3\3b",20,10),print("\^!7000abc")) end,
function() r(print("a\a12 b",20,10),print("a\ac\nb",20,30),print("a\aceg",20,60)) end,
function() r(print(setmetatable({},{__tostring=function() return "x" end}),3,4),print(nil),print()) end
}
function noise(from,to)
 for a=from,to,4 do poke4(a,rnd(-1)) end
end
noise(0,0x30fc) noise(0x5600,0x5dfc) noise(0x8000,0xfffc)
n=0
function _draw()
 n+=1 reset() tline(13) cls() memcpy(0x6000,0xa000,0x2000)
 results=""
 cases[n]()
 local sum=0
 for a=0x5f00,0x5f3c,4 do sum=(sum<<>3)+$a end
 printh(n..results.." "..@0x5f26 .." "..@0x5f27 .." "..tostr(sum,1))
end
