pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- moved sheets and maps, and sprites drawn over their own source.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() poke(0x5f54,0x60) poke(0x5f54,96) spr(149,0,-32.75,2,4.046875,true) end,
function() poke(0x5f54,128) fillp(0x7622.6) tline(25,141.0,150,22,21.296875,56.03125,-0.2138671875,0.244140625,54) end,
function() poke(0x5f54,0x60) tline(95.75,120,35,58,0.265625,1.484375,-0.2412109375,0.2021484375,20) end,
function() poke(0x5f54,0x60) camera(20.34375,-28) sspr(67,126,120,23,152.0,0) end,
function() poke(0x5f54,224) tline(34,53,-18,38,3.421875,3.453125,-0.060546875,0.2080078125,194) end,
function() poke(0x5f56,128,121) poke(0x5f54,0x60) poke(0x5f34,2) map() end,
function() poke(0x5f54,0) poke(0x5f56,40,128) poke(0x5f34,3) sspr(100,55,121,21,158.5,94,145,82.375) end,
function() poke(0x5f56,243,216) poke(0x5f56,32,0) poke(0x5f38,0,2,2,5) spr(108,110.0,32) end,
function() poke(0x5f54,0x60) poke(0x5f56,243,0) tline(103,96,-20.5,28,5.046875,45.109375,-0.1669921875,-0.2548828125) end,
function() poke(0x5f54,0) poke(0x5f34,0) sspr(114,43,129,21,48,111) end,
function() poke(0x5f56,32,165) pal(split"13,6,11,6,8,11,7,5,11,4,8,14,9,9,15,7") spr(32,2,109.0,13,1,false,false) end,
function() poke(0x5f54,0x60) poke(0x5f54,224) poke(0x5f34,3) map(78,52,113,-35,18.4375,1,198) end,
function() poke(0x5f56,128,128) poke(0x5f54,0) color(73) map(6,28) end,
function() poke(0x5f54,0x60) tline(14,84,103,49,127.484375,43.421875,0.224609375,-0.0625) end,
function() poke(0x5f54,0x60) pal(1,44,2) sspr(84,106,30,35,98,111) end,
function() poke(0x5f54,128) poke(0x5f56,32,128) poke(0x5f5e,187) map(3,-1,102.5,6,13.53125,1) end,
function() poke(0x5f56,192,128) poke(0x5f54,0) poke(0x5f5e,254) sspr(93,114,26,2,-27.25,93,85,25.203125) end,
function() poke(0x5f56,128,128) poke(0x5f54,96) poke(0x5f5e,93) spr(135,-10.75,54.25,1,1.265625) end,
function() poke(0x5f54,0x60) poke(0x5f56,32,45) tline(8,-33,140,98,51.078125,47.65625,-0.1640625,-0.169921875) end,
function() poke(0x5f54,224) poke(0x5f54,128) clip(7,-6,29,7) sspr(69,98,127,40,38,167,-18,46.296875,true) end,
function() poke(0x5f56,40,0) poke(0x5f54,96) sspr(91,100,7,34,164.75,114.5,89,92.671875) end,
function() poke(0x5f56,192,0) poke(0x5f56,128,0) tline(16) tline(129,54,134,45,101.78125,55.484375) end,
function() poke(0x5f54,128) spr(154,111,110,1,2.265625,false) end,
function() poke(0x5f54,0x60) pal(split"2,6,0,15,15,3,10,12,1,12,9,7,5,7,0,12") tline(98,90,98,83,7.859375,-0.421875) end,
function() poke(0x5f54,0x60) poke(0x5f5e,175) tline(110,108,2,13,24.5625,8.90625,0.1796875,0.0009765625) end,
function() poke(0x5f54,224) poke(0x5f56,192,0) pal(split"1,5,13,4,13,12,12,5,1,3,13,4,6,5,4,12") spr(79,9,20,1,4.9375,false,false) end,
function() poke(0x5f54,128) tline(10,20,19,16,119.15625,12.4375) end,
function() poke(0x5f54,0) tline(64,127,29,132,113.296875,53.40625) end,
function() poke(0x5f54,128) palt(5975) tline(56,71,61,78,107.84375,37.578125,-0.185546875,0.232421875) end,
function() poke(0x5f54,224) spr(80,76,9,3.0625,1,true) end,
function() poke(0x5f54,128) poke(0x5f54,128) poke(0x5f38,0,0,9,0) spr(90,124,97,2,0.828125,false) end,
function() poke(0x5f56,243,0) poke(0x5f56,128,128) poke(0x5f34,0) sspr(114,7,122,22,92,112,62,86.296875,false) end,
function() poke(0x5f56,32,232) poke(0x5f56,192,128) fillp(0x8e5f.a) spr(145,63,104.0,1,1) end,
function() poke(0x5f54,0x60) tline(84,93,163.0,115,99.578125,-2.3125,0.04296875,-0.2802734375) end,
function() poke(0x5f54,224) poke(0x5f56,40,0) sspr(97,44,128,3,-3.5,71,76,1.21875,true,false) end,
function() poke(0x5f54,0x60) sspr(61,80,125,25,-3.75,42,146,43.09375,true,false) end,
function() poke(0x5f54,128) poke(0x5f54,0x60) map(12,37,20.25,31,6.640625,0,64) end,
function() poke(0x5f54,0x60) poke(0x5f54,0x60) clip(27,49,86,57) map(0,11,108,89,12.65625,20) end,
function() poke(0x5f56,32,128) map(7,3,7.25,51,7.515625,3,0) end,
function() poke(0x5f56,32,128) pal(7,13,0) sspr(16,93,20,16,44,14,24,0.78125,false,true) end,
function() poke(0x5f54,96) spr(17,10,9,2,2) end,
function() poke(0x5f54,96) spr(17,8,8,2,2,true,true) end,
function() poke(0x5f54,96) sspr(8,8,16,16,6,7,20,20) end,
function() poke(0x5f54,96) mset(0,0,17) mset(1,0,17) map(0,0,10,9,2,1) end,
function() poke(0x5f54,0x80,0x60,0x9f) spr(0,0,0,8,8) end,
function() poke(0x5f55,0xc0) cls(3) poke(0x5f55,0x60) poke(0x5f54,0xc0) spr(0,0,0,8,8) end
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
