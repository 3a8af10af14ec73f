pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- control codes together, with fonts, defaults, wrapping and scrolling.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() poke(0x5600,5,6,4,0,0,0,7) r(print("\^of08 Q\015x",66,52,0x1667.e012)) end,
function() poke(0x5600,9,2,2,0,2,2,0) cursor(31,89) r(print("\rx")) end,
function() poke(0x5600,7,10,10,0,0,3,7) r(print("\015ax",91,70,0x11ca.f16a)) end,
function() poke(0x5600,2,3,5,0,0,3,7) r(print("\t\*0\|5\^t",34,53)) end,
function() poke(0x5600,2,3,3,0,0,0,0) cursor(4,36) r(print("\^jqv\^o$d9\fu\n",2)) end,
function() poke(0x5600,2,7,5,3,0,3,0) r(print("\f6\vka\014\^@7cc80002xyx",26,92)) end,
function() poke(0x5600,1,4,10,0,2,0,20) r(print("\*2x",96,76,0x1182.e652)) end,
function() poke(0x5600,3,8,7,0,0,0,0) r(print("hix",26,25.25,14)) end,
function() poke(0x5600,9,7,9,0,0,3,0) r(print("Q8\^jozx",78,44,0x161f.b4e6)) end,
function() poke(0x5600,4,5,6,0,0,2,20) r(print("\^y4Qx",31,2)) end,
function() poke(0x5600,10,7,7,3,2,3,0) r(print("\^su\015\015g,",78,72.25,10)) end,
function() poke(0x5600,6,5,10,0,0,2,0) r(print("\*1x",91,129.75,70)) end,
function() poke(0x5600,1,8,10,0,2,3,0) cursor(14,120) r(print("\^j2uあx",0x1635.b9b4)) end,
function() poke(0x5600,4,10,1,0,0,1,7) r(print("\t\^rx ",122,98)) end,
function() poke(0x5600,10,8,2,1,0,0,20) cursor(63,6) r(print("g,\+lu❎ax")) end,
function() poke(0x5600,7,4,10,3,2,1,7) r(print("b\^-o\#p",7,-27.25,0x1826.ef99)) end,
function() poke(0x5600,2,5,7,0,2,3,0) r(print("\^=hix",-10.75,54.25)) end,
function() poke(0x5600,9,5,1,0,0,2,7) r(print("\vb♥ x",163,162)) end,
function() poke(0x5600,7,7,4,3,0,0,7) r(print("\fe",100,6,14)) end,
function() poke(0x5600,2,8,5,0,0,1,7) r(print("\^oxdc",-191,52,0x130e.4e93)) end,
function() poke(0x5600,10,6,10,0,0,2,7) cursor(59,105) r(print("\^r4♥")) end,
function() poke(0x5600,7,7,5,1,2,0,0) r(print("g,\bx",111,110,14)) end,
function() poke(0x5600,5,5,1,1,2,2,7) r(print("\^:ff3ac1c97570cf1d",-19,5,14)) end,
function() poke(0x5600,4,7,6,3,2,2,20) r(print("\^x6\^cd\r\fdx",45,33)) end,
function() poke(0x5600,6,6,10,0,0,3,0) cursor(102,31) r(print("あ8\^y2\-zx",178)) end,
function() poke(0x5600,1,1,10,3,0,3,7) r(print("♥x",25,170,0x19ce.2fe8)) end,
function() poke(0x5600,7,1,9,0,0,0,0) r(print("bあ\vj♥ ",11,1,8)) end,
function() poke(0x5600,10,4,5,3,2,3,7) cursor(34,127) r(print("\tx",178)) end,
function() poke(0x5600,10,5,1,3,0,3,7) r(print("\b\^jze\^:bd6a2ba11015b11fx",126,-252,250)) end,
function() poke(0x5600,9,3,1,3,0,0,0) r(print("  \^sn ",45,78)) end,
function() poke(0x5600,3,10,8,1,0,2,7) poke(0x5f36,16) poke(0x5f5a,0) cursor(93,119) r(print("\^y3\^g\^o$50hi❎ \^#x")) end,
function() poke(0x5600,1,10,6,0,2,3,20) poke(0x5f59,132,120,0) poke(0x5f58,102) tline(13) r(print("g,\t\*0\^=g,ax",144.75,83)) end,
function() poke(0x5600,7,9,3,1,2,2,0) poke(0x5f36,16) r(print("\r\fxg,x",26,-36.5,0x1fbd.d9d9)) end,
function() poke(0x5600,9,5,8,3,0,0,7) poke(0x5f59,115,73,0) cursor(104,122) r(print("\b\015",2)) end,
function() poke(0x5600,1,3,10,3,0,1,20) r(print("b\^;ada870573ca75705g,hi\^:8b3e9239e086bc8d\^wx",98.5,150,1)) end,
function() poke(0x5600,3,8,9,0,0,1,7) r(print("♥",-32,-16.25)) end,
function() poke(0x5600,3,2,6,1,2,0,20) poke(0x5f58,11) poke(0x5f58,110) camera(-16.984375,19) poke(0x5f34,2) r(print("\t\^o624g,x",140,72,232)) end,
function() poke(0x5600,10,7,1,1,0,0,0) poke(0x5f58,221) poke(0x5f59,0,190,141) fillp(0xe3b4.e) cursor(30,113) r(print("\014\n♥g,\015x")) end,
function() poke(0x5600,5,5,6,0,0,0,20) poke(0x5f58,63) poke(0x5f36,192) cursor(30,127) r(print("❎x",11)) end,
function() poke(0x5600,3,10,9,0,2,2,7) poke(0x5f36,192) cursor(127,7) r(print("\|a\b\^=\^cex",9)) end,
function() poke(0x5600,3,5,5,0,0,3,0) poke(0x5f58,95) poke(0x5f58,210) r(print("❎❎x",75,66,0x1678.7d54)) end,
function() poke(0x5600,9,1,6,1,0,3,0) r(print("\vv,ax",106,27,1)) end,
function() poke(0x5600,4,7,6,0,2,2,20) poke(0x5f38,2,5,6,9) fillp(0x43cc.b) cursor(22,116) r(print("あ8\v0♥hi\^#g,x",0x11a8.7693)) end,
function() poke(0x5600,9,5,3,3,0,2,7) poke(0x5f58,84) palt(14929) pal(split"2,14,1,3,3,6,6,1,4,14,11,10,2,3,10,9") r(print("\t\+2xx",75,67)) end,
function() poke(0x5600,9,8,9,0,2,2,0) poke(0x5f58,247) color(0x197b.ca2d) cursor(83,108) r(print("\014bQbx",8)) end,
function() poke(0x5600,9,8,10,0,0,0,0) poke(0x5f36,192) r(print("b\#2\015\^tあx",129,12)) end,
function() poke(0x5600,6,1,2,3,0,2,7) pal(13,253,2) r(print("\tx",16,76)) end,
function() poke(0x5600,2,5,5,0,2,0,7) poke(0x5f36,64) poke(0x5f59,242,138,0) cursor(60,106) r(print("8bg,\014\^s2Qx",8)) end,
function() poke(0x5600,1,6,4,0,2,3,7) poke(0x5f59,0,0,0) fillp(0x6846.b) r(print(" \bx",131.0,91,0x179a.f25f)) end,
function() poke(0x5600,10,3,3,3,0,1,7) poke(0x5f59,100,29,149) poke(0x5f59,114,0,0) camera(34.578125,-3) poke(0x5f38,4,8,2,7) r(print("\^y4\nhib♥",125,79)) end,
function() poke(0x5600,7,6,9,3,0,2,0) r(print("\015",29,54.5)) end,
function() poke(0x5600,9,8,4,1,0,3,7) poke(0x5f59,0,241,0) poke(0x5f59,0,0,0) poke(0x5f34,2) cursor(54,22) r(print("❎",15)) end,
function() poke(0x5600,1,7,10,3,0,3,0) poke(0x5f36,8) poke(0x5f5a,0) r(print("\^r1",26.75,75,14)) end,
function() poke(0x5600,7,4,5,1,2,3,20) poke(0x5f59,185,0,0) poke(0x5f59,175,20,0) tline(13) poke(0x5f36,24) poke(0x5f5a,110) cursor(94,107) r(print("\bhi\^j8t❎a\r\b",131)) end,
function() poke(0x5600,7,3,7,1,0,2,7) poke(0x5f59,0,251,54) poke(0x5f36,192) fillp(0x46b8.3) cursor(119,110) r(print("\vz,\t\015hix")) end,
function() poke(0x5600,2,6,5,3,0,3,0) poke(0x5f36,192) poke(0x5f5e,124) r(print("\+or\-2あ\n\t♥\*1",103,153,93)) end,
function() poke(0x5600,3,4,7,0,0,3,0) poke(0x5f36,192) color(2) poke(0x5f34,0) cursor(34,122) r(print("\n\^o$57x",188)) end,
function() poke(0x5600,2,8,8,1,0,3,20) r(print("あああ \^=x",55,10)) end,
function() poke(0x5600,7,5,7,0,0,0,0) poke(0x5f38,4,8,7,4) poke(0x5f36,2) poke(0x5f5a,0) r(print("8hi\#7\014\015x",127.0,79,0x12c7.c9f8)) end,
function() poke(0x5600,6,1,10,1,0,1,7) poke(0x5f59,0,207,187) poke(0x5f58,252) cursor(5,118) r(print("あ\rQ\rx",4)) end,
function() poke(0x5600,6,1,3,0,0,1,20) poke(0x5f59,178,225,20) clip(-6,69,47,34) r(print("g,\^x4",39,34,56)) end,
function() poke(0x5600,2,5,8,3,0,2,0) poke(0x5f59,0,0,132) poke(0x5f58,22) palt(29885) clip(62,56,67,48) r(print("\^g\^;35e25d5100a0b0c7\^.abcdefghg,ax",111,18,9)) end,
function() poke(0x5600,9,3,4,3,0,2,20) poke(0x5f59,216,17,114) fillp(0x2612.d) pal(split"8,11,14,1,14,4,8,4,12,4,5,11,0,4,12,0") r(print(" \*1\000\|z\015x",36,104,74)) end,
function() poke(0x5600,1,4,6,1,0,3,7) poke(0x5f34,2) cursor(124,8) r(print("b\*3x",12)) end,
function() poke(0x5600,10,7,3,3,0,3,20) poke(0x5f59,208,0,0) poke(0x5f59,0,124,0) r(print("8\^jcbQ\#c\*1\^y5\014",32,76.75,2)) end,
function() poke(0x5600,3,8,2,3,0,2,7) poke(0x5f58,183) poke(0x5f58,82) fillp(0x523e.2) poke(0x5f36,24) poke(0x5f5a,111) cursor(28,106) r(print("bg,\^;e93663f7eda56ffeQx",247)) end,
function() poke(0x5600,2,10,7,0,0,0,7) poke(0x5f36,128) camera(32.4375,-5) pal(14,47,0) r(print("あ\^ya\*3\#hx",155,70,0x1113.ba4f)) end,
function() poke(0x5600,10,3,10,0,0,2,7) poke(0x5f58,67) poke(0x5f36,128) fillp(0xa9aa.9) palt(18305) r(print("bx",50.5,37)) end,
function() poke(0x5600,3,7,8,0,0,3,7) poke(0x5f36,16) poke(0x5f5a,0) tline(11) r(print("\^:a05957fcfc959f79\015 \b",56,62)) end,
function() poke(0x5600,8,9,1,3,0,3,0) pal(split"10,0,10,13,4,9,7,5,0,3,12,15,4,6,7,2") r(print("♥\^sl\t\|7♥\^pあx",21,117,241)) end,
function() poke(0x5600,9,7,1,0,0,3,0) poke(0x5f59,0,20,0) r(print("あ\^s8\^o!bfQ\n\#s8",95,98)) end,
function() poke(0x5600,8,6,5,0,2,0,0) poke(0x5f36,128) tline(16) fillp(0x2d08.5) r(print("\v1a\014\#r8bx",62,73,12)) end,
function() poke(0x5600,8,4,8,1,0,3,7) palt(21974) r(print("\^g\^i\015hihi\^jaq\^xax",58,-34,0x1b4d.7dbd)) end,
function() poke(0x5600,3,1,8,1,2,1,20) poke(0x5f36,192) poke(0x5f34,0) r(print("♥\+aq",88.5,12,0x1db7.e8bf)) end,
function() poke(0x5600,1,10,5,0,2,2,0) poke(0x5f34,2) poke(0x5f5e,83) r(print("\-x\^rf\015 \^:8c8d8ad2fbb25f5ex",16,-485,0x1714.dfc0)) end,
function() poke(0x5600,5,1,2,0,0,3,7) poke(0x5f36,128) poke(0x5f59,0,164,221) cursor(107,98) r(print("\rhiあ♥g,❎\*3\+pf\faax")) end,
function() poke(0x5600,8,9,6,3,0,0,20) poke(0x5f36,128) r(print("a❎\+fy\015\*3\f5❎\^o$df\^-$hix",102,481,10)) end,
function() poke(0x5600,5,5,3,3,0,2,7) poke(0x5f36,128) poke(0x5f58,213) cursor(80,41) r(print("\nあb\r x",0x1992.096f)) end,
function() poke(0x5600,1,1,9,1,2,1,20) poke(0x5f36,128) cursor(118,124) r(print("a\+f1\r8\^g8Qhix")) end,
function() poke(0x5600,3,10,7,0,0,0,0) poke(0x5f36,128) poke(0x5f36,16) r(print("Q\^c0\-l\^j93",58,98,8)) end,
function() poke(0x5600,9,10,3,1,0,0,20) poke(0x5f36,128) poke(0x5f36,128) r(print("\t\^sc\#j\-nx",27,2)) end,
function() poke(0x5600,6,3,2,0,2,0,0) poke(0x5f36,128) r(print("Q\|6bx",54,15,0x1f8c.7cc8)) end,
function() poke(0x5600,8,5,1,0,2,3,20) poke(0x5f36,128) r(print("b\^;ff9a68bb07e72dab\015\b\^iQ",39,99,248)) end,
function() poke(0x5600,8,8,5,1,0,0,20) poke(0x5f36,128) poke(0x5f58,131) r(print("\t♥x",53,53.25,0x18b7.3399)) end,
function() poke(0x5600,8,10,9,0,0,3,0) poke(0x5f36,128) r(print("\+cn\bx",17,117,248)) end,
function() poke(0x5600,3,4,10,3,0,0,20) poke(0x5f36,128) poke(0x5f59,183,0,193) cursor(48,50) r(print(" \v8,g,bhix",5)) end,
function() poke(0x5600,3,10,8,3,0,0,0) poke(0x5f36,128) r(print("8\-x",17,79)) end,
function() poke(0x5600,3,6,5,0,0,0,20) poke(0x5f36,128) r(print("\r\^-oあ\000\^;c740b0e84c067f82\014",110,18)) end,
function() poke(0x5600,9,4,6,0,2,1,20) poke(0x5f36,128) poke(0x5f59,90,0,0) r(print("Q\^rd\n\^o$fd\rQ\^swhi8\+8nx",13,54)) end,
function() poke(0x5600,7,7,9,1,2,2,7) poke(0x5f36,128) poke(0x5f58,20) r(print("\#d\nあx",0,22)) end,
function() poke(0x5600,1,2,10,3,0,2,0) poke(0x5f36,128) cursor(102,117) r(print("\^t\ba\014\b\^;3b49bd649366f6baQ\014\|4\*1\bx",0x1733.d069)) end,
function() poke(0x5600,3,7,8,0,0,2,0) poke(0x5f36,128) poke(0x5f36,192) r(print("\^o!80\rx",68,11,2)) end,
function() poke(0x5600,5,7,9,1,0,0,7) poke(0x5f36,128) r(print("\^x8\^rm",4,114,14)) end,
function() poke(0x5600,5,10,3,3,0,2,7) poke(0x5f36,128) poke(0x5f58,155) r(print("hi\r\v8a\fsg,g,\*0",48.75,125,4)) end,
function() poke(0x5600,5,8,3,0,0,3,20) poke(0x5f36,128) r(print(" \^y1\^b\t あ\^w\*0a❎x",27,100,0x1b72.e49a)) end,
function() poke(0x5600,4,6,9,0,0,3,7) poke(0x5f36,128) r(print("\^p a \r\^-#\nx",-222,2)) end,
function() poke(0x5600,2,10,2,3,0,2,20) poke(0x5f36,128) r(print("あx",108,82,248)) end,
function() poke(0x5600,7,7,4,1,0,3,0) poke(0x5f36,128) poke(0x5f36,16) r(print("a\#shi\#n\b\|cx",77,91.25,0x1894.3cb0)) end,
function() poke(0x5600,1,8,4,0,0,1,20) poke(0x5f36,128) cursor(21,127) r(print("\^xa\015Q8♥\^ya8\+yo❎\tx")) end,
function() poke(0x5600,3,9,3,1,0,2,0) poke(0x5f36,128) poke(0x5f36,64) cursor(115,21) r(print("\*0g,❎\^o!8cx",5)) end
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
