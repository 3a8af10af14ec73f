pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a comment or a string over several lines, inside a one-line if or while
if(false) printh"a" --[[
]] printh"b"
printh"c"
if(false) printh[[a
]] printh"d"
printh"e"
if(false) printh"a\
" printh"f"
if(false) printh"a\z
" printh"g"
if(true) printh"i" --[[
]] printh"j"
if(false) --[[ one line ]] printh"k"
n=0
while(n<2) n+=1 --[[
]] printh(n)
