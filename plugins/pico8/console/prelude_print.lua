-- Waits out the pauses of a print, for frames first. The cart cannot replace this flip.
function helper.finish_print(text, frames)
 while frames > 0 do
  for _ = 1, frames do helper.__flip() end
  frames = helper.resume_print(text)
 end
end
