-- walks a tile at a press through `level`: # is solid, k is a key, d is a door that uses one up, f is the flag,
-- and g is a gate that is open while the block is on p.
cells={}
for y,row in ipairs(level) do
 for x=1,#row do cells[y*16+x]=sub(row,x,x) end
end

function at(x,y) return cells[y*16+x] or "#" end

function walk(dx,dy)
 local x,y=player.x+dx,player.y+dy
 local t=at(x,y)
 if (t=="#" or t=="d" and keys==0 or t=="g" and at(block.x,block.y)!="p") return
 if x==block.x and y==block.y then
  local beyond=at(x+dx,y+dy)
  if (beyond!="." and beyond!="p") return
  block.x+=dx
  block.y+=dy
 end
 if t=="k" or t=="d" then
  keys+=t=="k" and 1 or -1
  cells[y*16+x]="."
 end
 player.x,player.y,won=x,y,won or t=="f"
end

function _update()
 local held=btn()
 local pressed=held&~(before or 0)
 before=held
 if pressed==1 then walk(-1,0)
 elseif pressed==2 then walk(1,0)
 elseif pressed==4 then walk(0,-1)
 elseif pressed==8 then walk(0,1)
 elseif pressed==32 and restarts then
  player.x,player.y,block.x,block.y=2,2,4,3
 end
end

inks={["#"]=5,k=10,d=4,f=11,g=9,p=2}

function box(x,y,ink) rectfill(x*8,y*8,x*8+7,y*8+7,ink) end

function _draw()
 cls(1)
 for i,t in pairs(cells) do
  if (inks[t]) box(i%16,i\16,inks[t])
 end
 box(block.x,block.y,6)
 box(player.x,player.y,7)
end
