class_name PlayheadInput
extends RefCounted
## Turns what is held in a frame into the events that a player's devices would send.

const MENU_ACTIONS: Array[StringName] = [&"ui_accept", &"ui_select", &"ui_cancel", &"ui_left", &"ui_right", &"ui_up", &"ui_down"]
const MODIFIERS: Dictionary[int, String] = {KEY_SHIFT: "shift_pressed", KEY_CTRL: "ctrl_pressed", KEY_ALT: "alt_pressed", KEY_META: "meta_pressed"}

var _pointer: PlayheadPointer
var _last := {}
## The event that pressed each key, pad button or bare action that is down.
var _down: Dictionary[String, InputEvent] = {}
var _axes: Dictionary[Vector2i, float] = {}
var _events: Array[InputEvent] = []


func _init(root: Window, owns_display: bool) -> void:
	_pointer = PlayheadPointer.new(root, owns_display)


## Whether holding an input for another frame sends nothing.
static func is_steady(held: Dictionary) -> bool:
	var mouse: Dictionary = held.get("mouse", {})
	return not (held.has("text") or mouse.has("on") or mouse.has("wheel") or mouse.has("dx") or mouse.has("dy"))


func buttons() -> Array:
	return _own_actions() + MENU_ACTIONS


func play_buttons() -> Array:
	return _own_actions() if _own_actions() else MENU_ACTIONS


## Returns why it cannot, or nothing.
func hold(held: Dictionary) -> String:
	if held == _last and is_steady(held):
		PlayheadDesktop.velocity = Vector2.ZERO
		return ""
	var mouse: Dictionary = held.get("mouse", {}).duplicate()
	var refusal := _pointer.aim(mouse)
	if refusal != "":
		return refusal
	_last = held
	var down: Dictionary[String, InputEvent] = {}
	var axes: Dictionary[Vector2i, float] = {}
	for code: String in held.get("keys", []):
		_want(PlayheadKeys.of_code(code), down)
	for axis: int in held.get("axes", []).size():
		axes[Vector2i(0, axis)] = held.axes[axis]
	for action: String in held.get("buttons", []):
		_want_action(action, down, axes, mouse)
	_press(down)
	_tilt(axes)
	for letter: String in held.get("text", ""):
		_events.append_array([_as(PlayheadKeys.of_letter(letter), true), _as(PlayheadKeys.of_letter(letter), false)])
	_events.append_array(_pointer.move(mouse).map(_with_modifiers))
	_events.append_array(_pointer.touch(held.get("touches", [])))
	_send()
	return ""


func _own_actions() -> Array:
	return InputMap.get_actions().filter(func(action: StringName) -> bool: return not action.begins_with("ui_"))


## An action is pressed by what is bound to it, as only that reaches shortcuts and scripts that ask for keys.
func _want_action(action: String, down: Dictionary[String, InputEvent], axes: Dictionary[Vector2i, float], mouse: Dictionary) -> void:
	var bound := _binding_of(action)
	if bound is InputEventKey:
		for key in MODIFIERS:
			if bound.get(MODIFIERS[key]):
				_want(PlayheadKeys.of_key(key), down)
		var event := PlayheadKeys.of_key(bound.keycode if bound.keycode else bound.physical_keycode if bound.physical_keycode else bound.key_label)
		event.location = bound.location
		event.device = maxi(bound.device, 0)
		_want(event, down)
	elif bound is InputEventMouseButton:
		mouse.get_or_add("bound", []).append(bound.button_index)
	elif bound is InputEventJoypadMotion:
		axes[Vector2i(maxi(bound.device, 0), bound.axis)] = signf(bound.axis_value)
	elif bound is InputEventJoypadButton:
		var event: InputEvent = bound.duplicate()
		event.device = maxi(bound.device, 0)
		down["pad %d %d" % [event.device, bound.button_index]] = event
	else:
		var event := InputEventAction.new()
		event.action = action
		down["action " + action] = event


## Returns the binding that presses the fewest other actions, and of those a key before any other.
func _binding_of(action: String) -> InputEvent:
	var best: InputEvent
	var best_rank := INF
	for bound: InputEvent in InputMap.action_get_events(action) if InputMap.has_action(action) else []:
		var rank := 0.0 if bound is InputEventKey else 0.1 if bound is InputEventMouseButton else 0.2
		if not action.begins_with("ui_"):
			rank += _own_actions().filter(func(other: StringName) -> bool: return InputMap.action_has_event(other, bound)).size()
		if rank < best_rank:
			best = bound
			best_rank = rank
	return best


func _want(key: InputEventKey, down: Dictionary[String, InputEvent]) -> void:
	down["key %d" % key.keycode] = key


func _press(down: Dictionary[String, InputEvent]) -> void:
	for id: String in _down.keys():
		if not down.has(id):
			var event := _down[id]
			_down.erase(id)
			_events.append(_with_modifiers(_as(event, false)))
	var modifiers := MODIFIERS.keys().map(func(key: int) -> String: return "key %d" % key)
	for id: String in modifiers + down.keys():
		if down.has(id) and not _down.has(id):
			_events.append(_with_modifiers(_as(down[id], true)))
			_down[id] = down[id]


func _tilt(axes: Dictionary[Vector2i, float]) -> void:
	for axis: Vector2i in _axes.merged(axes):
		if axes.get(axis, 0.0) != _axes.get(axis, 0.0):
			var event := InputEventJoypadMotion.new()
			event.device = axis.x
			event.axis = axis.y
			event.axis_value = axes.get(axis, 0.0)
			_events.append(event)
	_axes = axes


func _as(event: InputEvent, is_pressed: bool) -> InputEvent:
	var copy: InputEvent = event.duplicate()
	copy.pressed = is_pressed
	return copy


func _with_modifiers(event: InputEvent) -> InputEvent:
	if event is InputEventWithModifiers:
		for key in MODIFIERS:
			event.set(MODIFIERS[key], _down.has("key %d" % key))
		if event is InputEventKey and event.shift_pressed and event.unicode != 0:
			event.unicode = char(event.unicode).to_upper().unicode_at(0)
	return event


## Godot holds them until its next frame begins, as it does a device's, but only while it accumulates.
func _send() -> void:
	var accumulates := Input.use_accumulated_input
	Input.use_accumulated_input = true
	for event in _events:
		Input.parse_input_event(event)
	Input.use_accumulated_input = accumulates
	_events.clear()
