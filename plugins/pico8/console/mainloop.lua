-- This follows every cart's code, and sees its file-level locals.
if (_init) _init()
if _update60 or _update or _draw then
 __enter_main_loop(_update60)
 if __previewing() then
  if (_draw) _draw()
  __flip()
 end
 while true do
  local update = _update60 or _update
  if (update) update()
  if (_draw) _draw()
  flip()
 end
end
