extends Node2D
## Notes what it is given.

var presses := []
var turned := Vector2.ZERO
var fingers := {}
var is_hovered := false


func _physics_process(_delta: float) -> void:
	for action: String in ["fire", "lean", "unbound", "ui_left"]:
		if Input.is_action_just_pressed(action):
			presses.append(action)


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		turned += (event as InputEventMouseMotion).screen_relative
	elif event is InputEventScreenTouch or event is InputEventScreenDrag:
		fingers[event.get("index")] = event.get("position")
	elif event is InputEventKey and event.is_pressed():
		presses.append((event as InputEventKey).as_text_keycode())


func pointer() -> Vector2:
	return get_global_mouse_position()


func _on_pressed() -> void:
	presses.append("button")


func _on_hover(is_over: bool) -> void:
	is_hovered = is_over
