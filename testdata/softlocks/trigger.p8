pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the lever is above the drop, and the gate below it.
jump,gravity,speed=-3.3,0.3,1
player={x=40,y=18,dy=0}
won,dead,opened=false,false,false
level={
 "................",
 "................",
 "l...............",
 "##########..####",
 "....g...........",
 "....g...........",
 "....g...........",
 "....g...........",
 "f...g...........",
 "################",
}
#include platformer.lua
