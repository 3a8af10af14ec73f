pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- shapes under mixed draw states, and very flat ovals.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() pal(split"6,7,6,3,9,15,7,4,0,8,0,15,5,6,12,5") pal(split"10,3,2,8,15,6,7,6,2,2,6,14,2,3,6,10") pset(118,160.0) end,
function() circfill(101,119,7) end,
function() fillp(0xfc4c.0) rect(91,70,125,120) end,
function() ovalfill(124,168.5,107,123,14) end,
function() clip(40,51,26,34) fillp(0x8625.5) fillp(0x017c.d) rrectfill(26,106,69.0,3,37.75,0x1048.2e0c) end,
function() line(16,103,12,97) end,
function() pal(14,250,2) color(205) pal(2,165,0) ovalfill(134,100,102,25.25,0x1286.8c6d) end,
function() oval(-28,14,30,170,0x1afa.1ef7) end,
function() clip(29,1,92,116) poke(0x5f38,3,0,0,7) color(0x1fdb.cf33) pset(70.0,8,0x185f.829c) end,
function() poke(0x5f34,0) rect(194,18,123,82,0x1f8d.df51) end,
function() color(11) tline(11) poke(0x5f38,2,8,5,6) ovalfill(90,0,37,94.75) end,
function() pal(15,122,2) clip(52,66,17,71) circ(35.5,110,67,52) end,
function() palt(11111) palt(25446) poke(0x5f34,3) line(78,72.25,113,-35,0x1bf1.881c) end,
function() circfill(114,-4,6,6) end,
function() pal(split"13,0,15,3,13,7,6,1,15,3,13,0,2,0,1,11") rrectfill(19,90.25,4,8,4,109) end,
function() line() line(93,140) end,
function() fillp(0x3fec.d) poke(0x5f36,24) poke(0x5f5a,49) fillp(0x3f79.a) line(122,80) line(7,63) end,
function() rrect(146.75,69,77.0,39,7.25,254) end,
function() fillp(0x5011.5) camera(6.765625,22) pal(14,46,0) rrect(79,94,6,71,5) end,
function() poke(0x5f34,2) camera(-19.71875,-3) circfill(64,4,71) end,
function() color(0x10f7.df12) rrect(-7.0,79,43.25,81,34.75,0x10d3.3bf0) end,
function() ovalfill(33,38,167,86,115) end,
function() camera(-14.4375,-14) camera(39.609375,-14) palt(27965) rect(91,89,39,77,3) end,
function() tline(16) palt(19334) fillp(0x7e0d.e) rrectfill(10,-354,2,7,1,7) end,
function() circfill(74,78,3.25) end,
function() rrectfill(87,159.75,7.75,3,3,17) end,
function() clip(-4,-7,58,97) poke(0x5f34,2) rect(87,220,152,5,11) end,
function() rect(86,56,45,33) end,
function() pal(split"1,5,13,4,13,12,12,5,1,3,13,4,6,5,4,12") clip(10,55,4,89) oval(128,136,120,125,159) end,
function() rect(82.0,-9.25,23,-38,70) end,
function() poke(0x5f36,2) poke(0x5f5a,131) palt(32633) circfill(128,76,6.0,1) end,
function() poke(0x5f5e,210) clip(60,48,60,61) circfill(81,8,1.25) end,
function() poke(0x5f34,1) poke(0x5f36,2) poke(0x5f5a,80) fillp(0x5a91.d) rectfill(-14.0,110,59,121,191) end,
function() circfill(-25.75,0,22,0x152c.c3df) end,
function() poke(0x5f38,1,0,4,7) clip(23,52,38,9) pset(25,83.5,236) end,
function() pal(split"4,14,12,15,14,5,13,12,9,4,15,10,7,8,14,5") poke(0x5f5e,162) line(73,59,109,22,91) end,
function() tline(16) rrectfill(93,163.0,57.75,0,37.0) end,
function() tline(16) poke(0x5f34,2) ovalfill(-26.0,106,136.5,109) end,
function() fillp(0x18e5.2) rrect(46,30,15.5,4,20.5) end,
function() poke(0x5f36,24) poke(0x5f5a,36) palt(5472) color(0x1900.365c) circ(-36.5,53,86,150) end,
function() circfill(57,72,2.5,217) end,
function() fillp(0xd49a.2) poke(0x5f36,16) poke(0x5f5a,14) camera(-34.359375,-17) line(34,41,125.25,74,0x184f.7342) end,
function() oval(57,127,63,44,0x181c.5190) end,
function() tline(11) poke(0x5f38,1,8,5,1) tline(11) rrectfill(104.75,24,3,24,17.75,0x1160.0e92) end,
function() line(79.25,-32,-6) line(11,53) end,
function() camera(-18.375,-33) pal(6,132,0) poke(0x5f5e,224) line(-16.25,-3.25,46,125,9) end,
function() ovalfill(113,13,114.0,122.0,0x1410.222d) end,
function() palt(17729) circfill(76.25,64,1,39) end,
function() poke(0x5f36,2) poke(0x5f5a,190) poke(0x5f36,16) poke(0x5f5a,163) ovalfill(35,111,0,64,9) end,
function() color(144) pal(11,89,0) rect(86,36,77,38) end,
function() pal(4,205,2) clip(7,60,78,91) rrectfill(146.0,122,6,1,37.75,0x1114.edbb) end,
function() fillp(0x3e4e.e) rectfill(31,122,22,130) end,
function() line(79,14,77,53,35) end,
function() fillp(0x53ac.a) line(127,107) line(98,51) end,
function() poke(0x5f34,0) circfill(26.75,81.25,1.5,3) end,
function() rectfill(10,101,13,100,1) end,
function() tline(16) line(92.5,45) line(89,100) end,
function() poke(0x5f36,8) poke(0x5f5a,61) line(51,30,27,23,114) end,
function() tline(11) line() line(22,107) end,
function() poke(0x5f5e,26) poke(0x5f38,1,8,2,6) ovalfill(103,18,-27,-16,17) end,
function() poke(0x5f36,16) poke(0x5f5a,0) oval(56,121,213,122,0x1105.5bdf) end,
function() ovalfill(18,88,93,94,87) end,
function() pal(12,198,0) oval(8,93,202,97,2) end,
function() camera(-24.90625,30) ovalfill(59,0,63,171,252) end,
function() oval(-3,101,110,102) end,
function() oval(43,-26,191,-25,80) end,
function() oval(-5,21,1,90,0x1fb0.0f61) end,
function() palt(32492) ovalfill(127,115,132,202,0x160b.55c8) end,
function() poke(0x5f36,2) poke(0x5f5a,25) ovalfill(-14,87,-11,163,2) end,
function() ovalfill(39,92,40,195) end,
function() pal(split"12,15,1,9,8,6,1,8,7,13,2,5,15,14,15,0") oval(119,6,120,149,20) end,
function() color(4) ovalfill(39,121,91,124,132) end,
function() ovalfill(31,-29,128,-22,13) end,
function() oval(1,30,136,37,250) end,
function() poke(0x5f38,1,8,3,3) oval(-16,61,58,65) end,
function() poke(0x5f38,4,8,2,7) ovalfill(117,-21,304,-21,9) end,
function() poke(0x5f38,4,5,2,5) oval(-10,3,-9,49) end,
function() fillp(0x360c.d) ovalfill(81,56,88,194,0x1caf.bd48) end,
function() poke(0x5f36,24) poke(0x5f5a,0) oval(104,89,108,150,4) end,
function() camera(-13.625,-6) ovalfill(-21,52,-18,218,10) end,
function() oval(4,44,5,224,8) end,
function() ovalfill(89,115,94,148) end,
function() poke(0x5f5e,122) oval(110,-3,115,4,14) end,
function() poke(0x5f36,16) poke(0x5f5a,185) ovalfill(80,22,84,210,21) end,
function() ovalfill(35,99,42,109,0x1928.423e) end,
function() line(-2,1,1,7) line(8,-3,0,1) line(-2,120,1,126) end,
function() clip(10,10,50,50) line(8,11,11,17) line(18,7,10,11) end,
function() poke(0x5f36,2) circ(20,20,3.5) circfill(40,20,4.75) circ(60,20,3.25) end,
function() poke(0x5f34,2) circfill(64,64,-1,0x1803) end,
function() poke(0x5f34,2) rrectfill(60,60,30,20,6,0x1803) circ(9,9,5,0x1803) end,
function() circ(20,20,-2,3) end,
function() circfill(20,20,-2,3) end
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
