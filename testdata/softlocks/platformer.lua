-- runs and jumps through `level`: # is solid, ^ kills, f is the flag, l is a lever that opens each g.
function tile(x,y)
 local row=level[y\8+1]
 return (row and x>=0 and x<128) and sub(row,x\8+1,x\8+1) or "#"
end

function solid(x,y)
 for corner=0,3 do
  local t=tile(x+corner%2*5,y+corner\2*5)
  if (t=="#" or t=="g" and not opened) return true
 end
end

function _update()
 local dx=(btn(1) and speed or 0)-(btn(0) and speed or 0)
 if (not solid(player.x+dx,player.y)) player.x+=dx
 if (btn(4) and solid(player.x,player.y+1)) player.dy=jump
 player.dy=min(player.dy+gravity,4)
 for i=1,flr(abs(player.dy)+.5) do
  if solid(player.x,player.y+sgn(player.dy)) then player.dy=0 break end
  player.y+=sgn(player.dy)
 end
 local here=tile(player.x+3,player.y+3)
 if (here=="l") opened=true
 if (here=="f") won=true
 if (here=="^") dead=true
end

inks={["#"]=5,["^"]=8,f=11,l=10,g=4}

function _draw()
 cls(1)
 for y=0,#level*8-1,8 do
  for x=0,127,8 do
   local ink=inks[tile(x,y)]
   if (ink) rectfill(x,y,x+7,y+7,ink)
  end
 end
 rectfill(player.x,player.y,player.x+5,player.y+5,7)
end
