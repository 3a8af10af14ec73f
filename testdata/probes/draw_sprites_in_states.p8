pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- sprites, maps and textured lines under mixed draw states.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() pal(split"6,7,6,3,9,15,7,4,0,8,0,15,5,6,12,5") pal(split"10,3,2,8,15,6,7,6,2,2,6,14,2,3,6,10") spr(48,160.75,27,1,1) end,
function() palt(9066) tline(16) camera(-35.515625,-34) tline(154,-359,125,120,21.359375,15.859375,0.0048828125,0.2373046875,0) end,
function() tline(16) poke(0x5f36,2) poke(0x5f5a,31) sspr(-3,-7,121,8,81.75,34,21,26.9375) end,
function() fillp(0x017c.d) tline(26,106,70,48,1.671875,59.265625) end,
function() spr(40,98,125,2,3.421875,false) end,
function() fillp(0x8bfc.c) pal(12,158,0) map(17,13) end,
function() camera(26.0,39) poke(0x5f36,24) poke(0x5f5a,44) spr(184,38,19,1,0.25,true) end,
function() poke(0x5f38,1,0,1,0) poke(0x5f34,3) spr(91,82,58) end,
function() tline(11) map(84,50,90,14,8.125,10,115) end,
function() pal(14,149,0) tline(19,117,28,110,68.4375,34.015625,-0.1201171875,-0.2841796875,151) end,
function() color(52) poke(0x5f5e,195) fillp(0xccd8.0) map(112,-2) end,
function() tline(12,75,23,129.75,62.515625,14.515625,-0.1201171875,0.0361328125,0) end,
function() tline(4,118,-2,122,2.578125,8.609375,-0.263671875,-0.2353515625,183) end,
function() palt(5038) fillp(0xb715.5) sspr(62,80,19,34,115,82,22,-10.75,false) end,
function() poke(0x5f36,24) poke(0x5f5a,49) fillp(0x3f79.a) color(0x1f40.bb20) map(3,-1,102.5,6,13.53125,1) end,
function() color(13) tline(13) poke(0x5f38,2,5,9,9) tline(97,118,101,113,44.953125,0.8125,-0.2578125,-0.2431640625) end,
function() pal(14,46,0) palt(6280) poke(0x5f36,24) poke(0x5f5a,0) map(10,16,28.75,-11) end,
function() poke(0x5f5e,114) palt(16611) map(1,19) end,
function() map(86,23,79,99.0,8.703125,20,0) end,
function() spr(68,115,33,2,1,false,true) end,
function() palt(26046) camera(-14.4375,-14) camera(39.609375,-14) tline(39,91,89,39,39.375,35.640625) end,
function() tline(28,37,19.25,76,1.125,49.390625,0.1630859375,0.11328125) end,
function() spr(118,24,-3) end,
function() palt(20766) poke(0x5f38,2,8,0,4) map(7,-2) end,
function() poke(0x5f36,8) poke(0x5f5a,6) tline(98,90,98,83,7.859375,-0.421875) end,
function() palt(24237) tline(47.5,220,152,5,104.6875,51.171875) end,
function() tline(81,82,80,80,116.53125,19.765625) end,
function() palt(8733) tline(10,101,108,54,39.515625,13.5625,0.107421875,-0.171875) end,
function() poke(0x5f38,1,5,0,0) tline(125,9,40,4,12.046875,9.546875,0.2763671875,-0.1201171875) end,
function() clip(39,-8,58,35) clip(5,52,90,29) map(107,36,29,132) end,
function() spr(161,115,61,14,1) end,
function() fillp(0xf625.b) sspr(35,74,38,28,94,45,-14,19.359375,true) end,
function() tline(16) spr(190,0,90) end,
function() color(0x183c.f52c) poke(0x5f34,1) spr(238,83.5,118,1.375,4.3125,false,true) end,
function() poke(0x5f5e,225) poke(0x5f38,3,2,6,6) poke(0x5f36,16) poke(0x5f5a,64) map(71,18,81,146.75,0.734375,2) end,
function() palt(5742) tline(40,27,31,28,55.953125,56.75,0.130859375,0.0947265625) end,
function() poke(0x5f5e,230) tline(81,-2,90,4,71.734375,30.0625,0.2158203125,0.0654296875,120) end,
function() spr(102,162,69) end,
function() poke(0x5f34,0) palt(633) fillp(0x8b3a.b) tline(82,43.0,71.5,125,15.25,30.734375) end,
function() clip(21,-8,130,31) fillp(0x1fd9.e) tline(116,57,72,31,31.421875,15.90625,0.130859375,-0.1787109375,179) end,
function() poke(0x5f34,3) sspr(128,66,38,40,7,-26,-29,7.265625) end,
function() clip(11,2,0,74) map(86,24) end,
function() sspr(52,24,120,11,163,125) end,
function() pal(2,48,0) poke(0x5f5e,4) pal(6,191,0) map(9,61,2,-34,14.90625,-1) end,
function() sspr(44,113,1,20,96,8,-9,-16.1875) end,
function() poke(0x5f38,0,2,9,0) clip(18,-6,46,119) map() end,
function() palt(17729) map(116,47) end,
function() pal(11,44,0) poke(0x5f38,2,8,5,6) fillp(0xe3b4.e) tline(60,8,102,166.5,12.328125,-1.65625,-0.0029296875,-0.1728515625) end,
function() pal(11,89,0) clip(60,61,30,31) map(6,43,102,33,17.4375,8) end,
function() color(11) poke(0x5f36,2) poke(0x5f5a,137) map(18,55,161.25,25,19.9375,17) end,
function() clip(57,61,82,27) pal(4,255,0) poke(0x5f34,0) map(79,49,77,53,13.203125,4) end,
function() fillp(0x53ac.a) map(127,33,66,111) end,
function() poke(0x5f34,3) fillp(0x0044.a) tline(2,22,8,18,98.671875,4.84375) end,
function() fillp(0x527d.a) clip(57,23,45,129) poke(0x5f38,2,5,6,9) sspr(28,21,129,23,30,27,41,-36.984375) end,
function() poke(0x5f5e,204) map(1,6,91,118,1.65625,20) end,
function() color(14) sspr(94,49,121,4,-16,51,-32,-3.765625) end,
function() spr(161,-25,67,2,1.5,false) end,
function() poke(0x5f34,3) sspr(69,21,122,19,147.75,85) end,
function() pal(5,56,0) pal(split"7,1,11,3,8,3,0,10,1,3,15,12,15,9,3,14") spr(50,150.5,-15,1,1) end,
function() sspr(90,31,27,18,52,44.75,-33,-12.46875,false,true) end,
function() fillp(0xab4e.c) pal(split"13,15,1,6,1,6,5,2,14,9,6,3,9,9,1,1") poke(0x5f38,3,0,4,7) tline(117,98,110,91,33.6875,15.0625,0.2685546875,-0.208984375) end,
function() fillp(0xcf19.c) pal(split"6,1,8,7,13,2,5,15,14,15,0,6,1,11,7,1") tline(16) tline(52,108,22,78,55.828125,24.625,-0.03515625,-0.1513671875) end,
function() fillp(0x0cf3.c) pal(split"1,11,6,1,3,7,15,5,5,14,8,4,15,9,6,8") map(71,24,51,9) end,
function() fillp(0x5eb8.4) pal(split"0,2,4,5,3,6,7,8,14,15,5,11,9,13,10,14") tline(16) sspr(22,42,129,27,124,101,54,94.109375) end,
function() fillp(0x8ede.e) pal(split"4,15,13,4,6,11,11,7,4,1,10,7,10,8,0,6") color(6) sspr(65,14,29,2,121,25) end,
function() fillp(0x230e.e) pal(split"8,14,7,9,0,8,14,14,7,13,6,8,11,13,10,11") tline(11) map(13,11,44.5,65,16.21875,0,0) end,
function() fillp(0x5e69.6) pal(split"3,0,4,4,14,12,12,11,5,0,13,2,14,3,15,7") poke(0x5f36,24) poke(0x5f5a,47) spr(203,105.75,106,1.0625,2.25) end,
function() fillp(0x0fc3.e) pal(split"9,8,6,4,6,11,8,3,15,4,10,15,1,10,12,12") map(-1,44,-10.75,64,13.15625,14) end,
function() fillp(0x98f7.c) pal(split"8,12,13,14,6,1,12,13,8,0,14,1,4,9,10,4") tline(103,153,6,112,103.34375,18.859375,-0.0888671875,0.109375,0) end,
function() fillp(0x0a83.6) pal(split"8,2,5,1,5,3,0,0,0,15,5,7,5,8,4,15") spr(158,44,4) end,
function() fillp(0x38cb.e) pal(split"9,1,12,10,10,15,13,4,4,10,11,0,6,4,1,12") poke(0x5f38,4,2,2,1) spr(200,13,5,1,1,true,false) end,
function() fillp(0x531b.c) pal(split"12,2,6,2,9,14,7,2,12,10,0,11,5,6,8,11") sspr(94,101,125,10,101,99,117,-32.25) end,
function() fillp(0xf207.6) pal(split"0,7,13,10,3,6,0,9,10,7,11,1,5,0,1,5") pal(split"11,15,14,10,1,12,14,3,0,5,4,6,1,15,4,9") tline(39,34,28,72,104.75,8.609375,-0.025390625,0.1591796875) end,
function() fillp(0x2a33.4) pal(split"4,8,15,1,1,12,14,2,8,6,0,14,8,3,5,14") sspr(102,35,2,1,93,60,121,20.375) end,
function() fillp(0xeb5c.c) pal(split"1,9,12,14,13,14,2,9,4,3,2,4,5,7,12,4") poke(0x5f38,4,8,8,6) map(-3,65,41,15) end,
function() fillp(0xbe1e.6) pal(split"8,4,12,4,5,11,0,4,12,0,1,15,4,7,6,15") camera(-14.734375,16) sspr(130,93,123,3,36,104,-6,-2.703125,false) end,
function() fillp(0x17ba.c) pal(split"14,9,6,15,8,4,11,5,3,4,13,10,1,13,15,1") spr(146,4.25,96,1.140625,3.40625) end,
function() fillp(0x776b.4) pal(split"5,7,9,4,3,5,5,6,5,10,6,5,6,7,4,7") map(107,47,52,116) end,
function() fillp(0x75f3.e) pal(split"6,8,10,5,11,4,5,5,5,2,3,14,2,12,6,8") clip(66,4,52,86) tline(121,54,125,115,104.96875,37.4375,-0.1298828125,-0.0986328125,248) end,
function() fillp(0xa773.4) pal(split"3,5,1,14,8,12,15,5,7,11,3,12,4,15,3,12") color(21) spr(67,70.25,95,15,1,false) end,
function() fillp(0xcd88.c) pal(split"15,1,11,4,4,14,8,14,5,4,5,4,10,9,10,10") palt(18305) spr(57,-473,37) end,
function() fillp(0x960c.e) pal(split"2,10,0,5,9,5,7,15,12,15,12,9,5,9,15,7") tline(16) spr(251,72,125,2,4.515625,true,false) end,
function() fillp(0xf21f.c) pal(split"10,0,10,13,4,9,7,5,0,3,12,15,4,6,7,2") camera(-0.515625,13) map(130,1) end,
function() fillp(0xd533.6) pal(split"12,14,0,8,15,11,11,11,13,1,4,13,15,3,8,12") fillp(0x1e13.5) spr(202,32,113,11,1) end,
function() fillp(0xe24e.c) pal(split"11,5,12,15,10,8,1,2,0,9,4,14,6,2,13,0") fillp(0xca03.1) map(46,10,-32.75,58) end,
function() sspr(-7,0,13,8,3,3,50,20,true) sspr(121,120,15,15,7,40,24,24,true,true) end,
function() sspr(0,0,129,8,0,0,20,20) sspr(0,0,128,8,0,30,20,20) end,
function() spr(15,20,0,2,1,true) spr(240,40,0,1,2,false,true) spr(256,60,0) end,
function() poke(0x5f03,0x23) spr(0,0,0,4,4) end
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
