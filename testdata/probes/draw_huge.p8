pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- sizes and positions far beyond the screen, and a camera that wraps.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() oval(-606,-707,99,-32768,0x1297.6677) end,
function() line(-22768,-20327,2873,32767,3) end,
function() line(23960,24) line(-32768,-32675) end,
function() rectfill(898,-1281,32767,32767,5) end,
function() camera(-2421,-31612) oval(-32768,109,1289,-32768) end,
function() camera(-2354,-14738) spr(63,32767,76,1,0.375,true,false) end,
function() spr(220,32,668,17,1) end,
function() map(6,20) end,
function() line(114) line(31799,44) end,
function() line(32767,872,17818,7225,0x1bf1.881c) end,
function() circfill(-1992,75,2432,0x1f24.33a0) end,
function() oval(30528,-32768,19,1786) end,
function() circfill(22,26224,-32768,62) end,
function() map() end,
function() line(276,-2756,-32768,32767,15) end,
function() map(20,43,40,105,2320,20,1) end,
function() ovalfill(-2124,28203,-15993,32767,3) end,
function() sspr(101,93,24,13,-32768,-2218,-11069,0) end,
function() line(-32768,-50,24) line(32767,-32768) end,
function() map(7,31,32767,29613,-460,-1) end,
function() circfill(32767,63,27560,11) end,
function() rect(86,825,32767,465,0x1d85.4525) end,
function() camera(-1940,2648) rect(31362,32767,-2865,29777) end,
function() sspr(26,8,127,38,-32768,-32768,-17868,-32768) end,
function() circfill(-403,-1489,-1707,10) end,
function() oval(-32768,18,-2637,-2652) end,
function() sspr(17,58,121,31,-32768,32767,84,-32768,false) end,
function() line(-32768) line(-9881,1282) end,
function() spr(244,32,108,1.3125,1,false,false) end,
function() camera(121,14269) ovalfill(1159,-2615,-22464,-8782,0x1488.a425) end,
function() rrectfill(107,4102,-1799,-32768,72,4) end,
function() ovalfill(32767,-13073,10811,-1488) end,
function() camera(0,23739) oval(-3353,33,101,29) end,
function() circfill(-32768,3610,-31575,2) end,
function() rect(-32768,-28459,2204,-2284,5) end,
function() spr(20,60,-32768) end,
function() circfill(81,114,-14443,16) end,
function() circ(95,16250,-16452,189) end,
function() line(14317,16) line(32767,-1617) end,
function() tline(82,-14311,-32768,-1727,50.40625,49.8125,-0.123046875,-0.2236328125,0) end,
function() rrectfill(-326,-907,982,982,491,7) end,
function() rrectfill(-3328,14,5726,5726,2863,7) end,
function() circfill(-6962,8657,11100,7) end,
function() oval(-147,53,213,1429,7) end,
function() ovalfill(-621,-3264,77,2004,7) end,
function() circ(-37,-133,222,7) end,
function() circ(-253,244,365,7) end,
function() rrectfill(-4245,-737,4966,4966,2483,7) end,
function() rrect(-537,25,850,850,425,7) end,
function() rrect(-21,45,318,318,159,7) end,
function() rrect(41,-234,874,874,437,7) end,
function() oval(-541,24,375,1512,7) end,
function() oval(32,-206,1232,586,7) end,
function() circ(254,-2,202,7) end,
function() oval(-116,-529,966,4111,7) end,
function() ovalfill(-150,-1063,598,22241,7) end,
function() rrect(-548,-2919,3370,3370,1685,7) end,
function() rrectfill(-55,-693,904,904,452,7) end,
function() circfill(3620,5587,6569,7) end,
function() circ(989,699,1123,7) end,
function() circ(8910,-2085,9104,7) end,
function() rrect(-135,-2626,3710,3710,1855,7) end,
function() oval(-2825,-121,587,95,7) end,
function() circ(284,776,746,7) end,
function() oval(-19149,10,6681,860,7) end,
function() ovalfill(-17388,-2603,5060,29125,7) end,
function() oval(-16368,-73,78,187,7) end,
function() circ(355,308,380,7) end,
function() ovalfill(-1212,-21338,11148,5274,7) end,
function() oval(-472,-157,6870,763,7) end,
function() circfill(636,-706,960,7) end,
function() circ(170,9,120,7) end,
function() ovalfill(37,-1608,5749,2256,7) end,
function() circ(-13845,5694,15006,7) end,
function() rrect(-4095,-132,6162,6162,3081,7) end,
function() ovalfill(63,-66,1423,186,7) end,
function() oval(-203,-22105,711,1121,7) end,
function() circfill(2222,3423,3993,7) end,
function() circfill(2040,-644,2100,7) end,
function() oval(-5156,-23,1336,819,7) end,
function() camera(32767,0) rectfill(-32768,5,-32760,9,8) spr(1,-32760,20) print("a",-32760,30) circ(-32760,60,3) end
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
