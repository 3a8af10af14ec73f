extends SceneTree
## Compiles each script that it is given.


func _init() -> void:
	for path in OS.get_cmdline_user_args():
		if (load(path) as GDScript).can_instantiate():
			print("loaded ", path)
	quit()
