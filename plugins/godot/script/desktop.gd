class_name PlayheadDesktop
## Stands in for the pointer, the window and the rest of the desktop, which are the person's and not the game's.

static var mouse_mode := Input.MOUSE_MODE_VISIBLE
## In the window's pixels.
static var pointer := Vector2.ZERO
static var velocity := Vector2.ZERO

static var _window_mode := DisplayServer.WINDOW_MODE_WINDOWED
static var _clipboard := ""


## Is called in place of SceneTree.quit, so that the game can still be looked at.
static func quit(_exit_code := 0) -> void:
	PlayheadBridge.current.has_quit = true
	PlayheadBridge.current.stop_soon()


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func mouse_set_mode(mode: DisplayServer.MouseMode) -> void:
	mouse_mode = int(mode) as Input.MouseMode


static func mouse_get_mode() -> DisplayServer.MouseMode:
	return int(mouse_mode) as DisplayServer.MouseMode


static func mouse_get_position() -> Vector2i:
	return Vector2i(pointer)


static func warp_mouse(to: Vector2) -> void:
	pointer = to


static func get_last_mouse_velocity() -> Vector2:
	return velocity


static func get_last_mouse_screen_velocity() -> Vector2:
	return velocity


static func mouse_in(viewport: Viewport) -> Vector2:
	var outer := viewport
	while outer.get_parent() is SubViewportContainer or outer is Window and outer.get_parent():
		outer = outer.get_parent().get_viewport()
	# One that is not shown in the window knows only the events that it was given.
	return viewport.get_screen_transform().affine_inverse() * pointer if outer is Window else viewport.get_mouse_position()


static func global_mouse_of(item: CanvasItem) -> Vector2:
	return item.get_canvas_transform().affine_inverse() * mouse_in(item.get_viewport()) if item.is_inside_tree() else Vector2.ZERO


static func local_mouse_of(item: CanvasItem) -> Vector2:
	return item.get_global_transform().affine_inverse() * global_mouse_of(item) if item.is_inside_tree() else Vector2.ZERO


static func warp_mouse_in(node: Node, to: Vector2) -> void:
	pointer = node.get_viewport().get_screen_transform() * (node.get_global_transform_with_canvas() * to if node is Control else to)


static func window_set_mode(mode: DisplayServer.WindowMode, _window := 0) -> void:
	_window_mode = mode


static func window_get_mode(_window := 0) -> DisplayServer.WindowMode:
	return _window_mode


static func window_is_focused(_window := 0) -> bool:
	return true


static func window_move_to_foreground(_window := 0) -> void:
	pass


static func window_request_attention(_window := 0) -> void:
	pass


static func clipboard_set(text: String) -> void:
	_clipboard = text


static func clipboard_get() -> String:
	return _clipboard


static func alert(text: String, title := "Alert!") -> void:
	print("OS.alert: %s: %s" % [title, text])


static func shell_open(address: String) -> int:
	print("OS.shell_open: ", address)
	return OK


static func shell_show_in_file_manager(path: String, _opens_folder := true) -> int:
	return shell_open(path)
