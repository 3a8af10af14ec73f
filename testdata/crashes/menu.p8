pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- six menus deep, one setting
-- never finishes being applied,
-- but only with the sound off
function menu(name,...)
 return {name=name,items={...}}
end

function filler(name)
 return menu(name,menu"one",menu"two",menu"three")
end

sound=menu"sound"
sound.act=function() muted=not muted end
wide=menu"wide"
wide.act=function()
 local width=muted and 1 or 8
 while width<128 do
  width+=width\2
 end
end
path={menu("title",filler"play",filler"scores",
 menu("options",sound,filler"keys",filler"language",
  menu("video",filler"colours",
   menu("advanced",filler"dither",filler"flicker",filler"shake",
    menu("screen",filler"border",
     menu("shape",menu"square",menu"tall",wide))))),
 filler"credits")}
row=1

function _update()
 local items=path[#path].items
 if (btnp(2)) row=max(row-1,1)
 if (btnp(3)) row=min(row+1,#items)
 if btnp(5) then
  local item=items[row]
  if item.act then
   item.act()
  elseif #item.items>0 then
   add(path,item)
   row=1
  end
 elseif btnp(4) and #path>1 then
  deli(path)
  row=1
 end
end

function _draw()
 cls()
 print(path[#path].name,8,8,7)
 for i,item in ipairs(path[#path].items) do
  print(item.name,16,12+8*i,i==row and 10 or 5)
 end
end
