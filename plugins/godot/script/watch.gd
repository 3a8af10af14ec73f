class_name PlayheadWatch
extends RefCounted
## Follows a path such as $Player.position.x. It is read after every statement, so that must be quick, and
## must not mind that its start may not be there yet.

static var _head := RegEx.create_from_string("^(?:[$%](?:\"[^\"]*\"|'[^']*'|[\\w/%]+)|\\w+)")
static var _step := RegEx.create_from_string("\\.(\\w+)|\\[(-?\\d+)\\]|\\[[\"']([^\"']*)[\"']\\]")

## The value before the last change, and after it, as JSON.
var old: Variant
var shown: Variant

## A node's path from the scene, and the names and indexes that follow.
var _node := NodePath()
var _steps := []
var _global_script: Script
var _holder: Variant
var _last: Variant


func _init(path: String) -> void:
	var head := _head.search(path).get_string()
	if head[0] in "$%":
		_node = head.trim_prefix("$").remove_chars("\"'")
	elif ProjectSettings.has_setting("autoload/" + head):
		_node = "/root/" + head
	elif head != "self":
		for entry in ProjectSettings.get_global_class_list():
			if entry["class"] == head:
				_global_script = load(entry.path)
		_steps = [] if _global_script else [head]
	for found in _step.search_all(path, head.length()):
		_steps.append(found.strings[2].to_int() if found.strings[2] != "" else found.strings[1] + found.strings[3])
	has_changed()


## Answers the message "breakpoint" for a path.
static func check(scope: PlayheadScope, message: Dictionary) -> Dictionary:
	var path: String = message.get("on_write", "").strip_edges()
	if message.has("when") and scope.evaluate(message.when).get("malformed", false):
		return {"refuse": "when does not compile: " + scope.evaluate(message.when).error}
	if path == "":
		return {}
	var head := _head.search(path)
	if head == null or _step.sub(path.substr(head.get_end()), "", true) != "":
		return {"refuse": "%s is no path; give a variable or a property, such as score or $Player.position.x" % path}
	var outcome := scope.evaluate(path)
	if outcome.has("error") and not outcome.error.begins_with("there is no node"):
		return {"refuse": outcome.error}
	var start: Variant = scope.paused_locals.get(head.get_string())
	if path[0] == "%" or path[0] == "$" and scope.paused_self:  # What these name depends on where they are asked.
		start = scope.evaluate(head.get_string()).get("value")
	if is_instance_valid(start) and start is Node:
		return {"on_write": PlayheadValues.path_of(start) + path.substr(head.get_end())}
	if scope.paused_locals.has(head.get_string()):
		return {"refuse": "%s is a local that is no node, and cannot be followed outside its function" % head.get_string()}
	if scope.paused_self is Node and (head.get_string() == "self" or head.get_string() in scope.paused_self):
		return {"on_write": PlayheadValues.path_of(scope.paused_self) + ("." + path).trim_prefix(".self")}
	return {"on_write": path}


## Returns the last object on the path.
func holder() -> Variant:
	return _holder if is_instance_valid(_holder) else null


func is_assigned_by(object: Object, variable: String) -> bool:
	if variable == "" or _steps.is_empty() or str(_steps[-1]) != variable or holder() != object:
		return false
	old = shown
	return true


func has_changed() -> bool:
	var was_muted := PlayheadLine.is_muted
	PlayheadLine.is_muted = true
	var value: Variant = _read()
	PlayheadLine.is_muted = was_muted
	var type := typeof(value)
	var mark: Variant = [type, hash(value) if type >= TYPE_DICTIONARY else value.get_instance_id() if type == TYPE_OBJECT else value]
	if mark == _last:
		return false
	_last = mark
	old = shown
	shown = PlayheadValues.of(value, 0 if type == TYPE_OBJECT else 1)
	return true


func _read() -> Variant:
	var value: Variant = _global_script if _global_script else PlayheadScope.scene()
	if not _node.is_empty():
		if not value.is_inside_tree() and _node.is_absolute():
			return null
		value = value.get_node_or_null(_node)
	for step: Variant in _steps:
		match typeof(value):
			TYPE_OBJECT:
				if not is_instance_valid(value) or _needs_tree(value, str(step)):
					return null
				_holder = value
				value = value.get(str(step))
			TYPE_DICTIONARY:
				value = value.get(step)
			TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING:
				return null
			var type when type >= TYPE_ARRAY:
				value = value[step] if step is int and step < value.size() and step >= -value.size() else null
			_:
				value = value[step]
	return null if typeof(value) == TYPE_OBJECT and not is_instance_valid(value) else value


func _needs_tree(object: Object, property: String) -> bool:
	return property.begins_with("global_") and object is Node and not object.is_inside_tree()
