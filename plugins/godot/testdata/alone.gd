extends SceneTree
## Godot by itself. It notes its processor time in its second frame and some frames later, and runs no script between.


func _init() -> void:
	await process_frame
	await process_frame
	var booted := _stat()
	await create_timer((OS.get_cmdline_user_args()[0].to_int() + 0.5) / 60, true, false, true).timeout
	var stats := FileAccess.open("res://stats", FileAccess.WRITE)
	stats.store_string(booted + "\n" + _stat())
	stats.close()
	OS.kill(OS.get_process_id())


func _stat() -> String:
	return FileAccess.open("/proc/self/stat", FileAccess.READ).get_line()
