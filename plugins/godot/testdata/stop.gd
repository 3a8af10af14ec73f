extends SceneTree
## Godot by itself, stopped as a runner is: at once, after some frames.

var _left := OS.get_cmdline_user_args()[0].to_int()


func _process(_delta: float) -> bool:
	if _left < 0:
		OS.kill(OS.get_process_id())
	_left -= 1
	return false
