pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the one key opens the cupboard as well as the way out.
player,block={x=2,y=2},{x=0,y=0}
keys,won=0,false
level={
 "##########",
 "#...#....#",
 "#.k.d..f.#",
 "#...#....#",
 "##d#######",
 "#...######",
 "##########",
}
#include maze.lua
