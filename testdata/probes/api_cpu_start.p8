pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the first drawing call pays only for itself
function _update() end
function _draw() cls() printh(stat(1)\.005) end
