-- Old and inner names.
mapdraw, __type, __trace = map, type, trace

-- The pause menu never opens. Its items are kept where PICO-8 keeps them, so that evaluated code
-- can choose one: _pausemenu[1].callback(32).
_pausemenu = {}
local function nothing() end
function menuitem(index, label, callback)
 -- Without an index it changes the item being chosen. The high byte filters buttons.
 if index then
  _pausemenu[band(index, 15)] = {label = label, callback = callback or nothing}
 end
end
