pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a block that is against a wall never comes away from it.
player,block={x=2,y=2},{x=4,y=3}
keys,won,restarts=0,false,false
level={
 "##########",
 "#.....####",
 "#.....g.f#",
 "#...p.####",
 "#.....####",
 "##########",
}
#include maze.lua
