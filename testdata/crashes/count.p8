pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the price list ends at the 75th
-- coin, and down spends them all
prices={}
for i=0,74 do
 prices[i]=i*3
end
coins,was_down=0,false

function _update()
 if (btn(5) and not was_down) coins+=1
 was_down=btn(5)
 if (btnp(3)) coins=0
 worth=prices[coins]*2
end

function _draw()
 cls(3)
 print("press ❎ to mint",32,60,7)
end
