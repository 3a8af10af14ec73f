class_name PlayheadPointer
extends RefCounted
## Makes the events of the mouse and of fingers, and keeps the real ones away from the window.

const BUTTONS: Dictionary[int, int] = {1: MOUSE_BUTTON_LEFT, 2: MOUSE_BUTTON_RIGHT, 4: MOUSE_BUTTON_MIDDLE}
const DOUBLE_CLICK_FRAMES := 24
const DOUBLE_CLICK_PIXELS := 5.0

var _root: Window
var _owns_display: bool
var _has_entered := false
var _aimed_at := ""
var _placed := Vector2.INF
var _down: Array[int] = []
var _last_click := {}
var _fingers: Array[Vector2] = []


func _init(root: Window, owns_display: bool) -> void:
	_root = root
	_owns_display = owns_display
	PlayheadDesktop.pointer = (root.size / 2.0).floor()
	root.tree_entered.connect(_shut_out_desktop)


## Replaces "on" with a place. It returns why it cannot, or nothing.
func aim(mouse: Dictionary) -> String:
	var wanted: String = mouse.get("on", "")
	var target := _find(wanted) if wanted != "" else null
	if target != null:
		mouse.place = _centre_of(target)
	elif mouse.has("x"):
		mouse.place = _to_window(mouse)
	elif wanted != "" and wanted != _aimed_at:  # What has been pressed often goes away.
		var labels := _labelled().map(func(control: Control) -> String: return '"%s"' % _label_of(control).left(40)).slice(0, 20)
		return PlayheadValues.plain('mouse.on is "%s", and nothing that is shown has that path or label; the labels are %s' % [
			wanted, ", ".join(labels) if labels else "none"])
	_aimed_at = wanted
	return ""


func move(mouse: Dictionary) -> Array:
	var events := []
	var from := PlayheadDesktop.pointer
	var by := Vector2(mouse.get("dx", 0), mouse.get("dy", 0))
	var is_placed: bool = mouse.has("place") and mouse.place != _placed
	_placed = mouse.get("place", Vector2.INF)
	if is_placed:
		by += _placed - from
	if not mouse.is_empty() and not _has_entered:
		_has_entered = true
		_root.notify_mouse_entered()
	PlayheadDesktop.velocity = by * PlayheadClock.FPS
	if by != Vector2.ZERO or is_placed:
		if is_placed or PlayheadDesktop.mouse_mode != Input.MOUSE_MODE_CAPTURED:
			PlayheadDesktop.pointer = from + by
		events.append(_motion(by))
	_follow_pointer()
	var wanted: Array = mouse.get("bound", [])
	for bit in BUTTONS:
		if int(mouse.get("buttons", 0)) & bit:
			wanted.append(BUTTONS[bit])
	for button: int in _down + wanted:
		if wanted.has(button) != _down.has(button):
			events.append(_click(button, wanted.has(button)))
	var notches := int(mouse.get("wheel", 0))
	for _notch in absi(notches):
		var wheel := MOUSE_BUTTON_WHEEL_UP if notches > 0 else MOUSE_BUTTON_WHEEL_DOWN
		events.append_array([_click(wheel, true), _click(wheel, false)])
	return events


func touch(touches: Array) -> Array:
	var events := []
	var fingers: Array[Vector2] = []
	fingers.assign(touches.map(_to_window))
	for i in maxi(fingers.size(), _fingers.size()):
		var event: InputEvent
		if i >= fingers.size() or i >= _fingers.size():
			event = InputEventScreenTouch.new()
			event.pressed = i < fingers.size()
		elif fingers[i] != _fingers[i]:
			event = InputEventScreenDrag.new()
			event.relative = fingers[i] - _fingers[i]
			event.screen_relative = event.relative
		else:
			continue
		event.index = i
		event.position = fingers[i] if i < fingers.size() else _fingers[i]
		events.append(event)
		if i == 0 and Input.emulate_mouse_from_touch:
			PlayheadDesktop.pointer = event.position
			_follow_pointer()
	_fingers = fingers
	return events


func _shut_out_desktop() -> void:
	DisplayServer.window_set_window_event_callback(Callable())
	DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, true)
	_follow_pointer()


## Godot's own code asks where the real pointer is, to pick bodies and to drag. Other runs share that
## pointer, so the window moves under it.
func _follow_pointer() -> void:
	if _owns_display:
		var place := DisplayServer.mouse_get_position() - Vector2i(PlayheadDesktop.pointer)
		if _root.position != place:
			_root.position = place


func _to_window(pixel: Dictionary) -> Vector2:
	var to_picture := _root.get_stretch_transform() * _root.global_canvas_transform
	return _root.get_final_transform() * to_picture.affine_inverse() * Vector2(pixel.x, pixel.y)


func _motion(by: Vector2) -> InputEventMouseMotion:
	var event := InputEventMouseMotion.new()
	event.relative = by
	event.screen_relative = by
	event.velocity = PlayheadDesktop.velocity
	event.screen_velocity = PlayheadDesktop.velocity
	_place(event)
	return event


func _click(button: int, is_pressed: bool) -> InputEventMouseButton:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_pressed
	if not is_pressed:
		_down.erase(button)
	else:
		_down.append(button)
		event.double_click = (
			_last_click.get("button") == button and button <= MOUSE_BUTTON_MIDDLE
			and PlayheadClock.frames - _last_click.frame <= DOUBLE_CLICK_FRAMES
			and PlayheadDesktop.pointer.distance_to(_last_click.place) <= DOUBLE_CLICK_PIXELS
		)
		_last_click = {} if event.double_click else {"button": button, "frame": PlayheadClock.frames, "place": PlayheadDesktop.pointer}
	_place(event)
	return event


func _place(event: InputEventMouse) -> void:
	event.position = PlayheadDesktop.pointer
	event.global_position = PlayheadDesktop.pointer
	for button in _down:
		event.button_mask |= 1 << (button - 1)


func _find(wanted: String) -> Node:
	for control in _labelled():
		if _label_of(control).nocasecmp_to(wanted.strip_edges()) == 0:
			return control
	var scene := PlayheadScope.scene()
	var path := wanted.trim_prefix("$").remove_chars("\"'")
	var node := PlayheadScope.node(scene, scene, path)
	if node == null and not path.contains("/"):
		node = _root.find_child(path, true, false)
	var is_placed: bool = node is CanvasItem or node is Node3D and node.get_viewport().get_camera_3d() != null
	if is_placed and node.is_visible_in_tree():
		return node
	var partly := _labelled().filter(func(control: Control) -> bool: return _label_of(control).containsn(wanted))
	return partly[0] if partly.size() == 1 else null


## Returns the controls that show some words: buttons first, and then the topmost first.
func _labelled() -> Array[Control]:
	var buttons: Array[Control] = []
	var others: Array[Control] = []
	var unseen: Array[Node] = [_root]
	while unseen:
		var node: Node = unseen.pop_back()
		if node is Control and node.is_visible_in_tree() and _label_of(node) != "":
			(buttons if node is BaseButton else others).append(node)
		if node is not Window or node.visible:
			unseen.append_array(node.get_children(true))
	return buttons + others


func _label_of(control: Control) -> String:
	var text: Variant = control.get_parsed_text() if control is RichTextLabel else control.get("text")
	if control is LineEdit and text == "":
		text = control.placeholder_text
	return control.atr(text).strip_edges() if text is String else ""


func _centre_of(node: Node) -> Vector2:
	var viewport := node.get_viewport()
	var place: Vector2
	if node is Node3D:
		place = viewport.get_camera_3d().unproject_position(node.global_position)
	else:
		place = node.get_global_transform_with_canvas() * (node.size / 2 if node is Control else Vector2.ZERO)
	return (viewport.get_screen_transform() * place).round()
