function pen(x,ink)
 return {x=x,y=64,ink=ink}
end

function move(p,player)
 p.x+=tonum(btn(1,player))-tonum(btn(0,player))
 p.y+=tonum(btn(3,player))-tonum(btn(2,player))
end

function paint(p)
 circfill(p.x,p.y,2,p.ink)
end
