pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the pit is too deep to jump out of.
jump,gravity,speed=-3.3,0.3,1
player={x=8,y=26,dy=0}
won,dead=false,false
level={
 "................",
 "................",
 "................",
 "..........^....f",
 "#####..#########",
 "#####..#########",
 "#####..#########",
 "#####..#########",
 "################",
}
#include platformer.lua
