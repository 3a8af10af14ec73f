-- Old and inner names.
mapdraw, __type, __trace = map, type, trace

-- The pause menu's items are kept where PICO-8 keeps them, so that evaluated code can choose one:
-- _pausemenu[1].callback(32).
_pausemenu = {}
local function nothing() end
function menuitem(index, label, callback)
 local slot = _menuitem(index)
 if slot then
  -- Without an index it changes the item that was last chosen, which keeps its callback.
  _pausemenu[slot] = {label = label, callback = callback or label and not index and _pausemenu[slot].callback or nothing}
 end
end
