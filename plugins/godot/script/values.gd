class_name PlayheadValues
## Shows the game's values as JSON, in the same words in every run, and without running any of its code.

const MOST_ITEMS := 100
const MOST_PARTS := 5000
## How many nodes a listing of the tree has for each level of depth, and how many of one kind under one parent.
const NODES_PER_LEVEL := 40
const SIBLINGS_PER_LEVEL := 5
const COMPONENTS: Dictionary[int, Array] = {
	TYPE_VECTOR2: ["x", "y"], TYPE_VECTOR2I: ["x", "y"], TYPE_VECTOR3: ["x", "y", "z"], TYPE_VECTOR3I: ["x", "y", "z"],
	TYPE_VECTOR4: ["x", "y", "z", "w"], TYPE_VECTOR4I: ["x", "y", "z", "w"], TYPE_QUATERNION: ["x", "y", "z", "w"], TYPE_COLOR: ["r", "g", "b", "a"],
}

static var _unprintable := RegEx.create_from_string("\\x1b\\[[0-9;]*m|[\\x00-\\x08\\x0b-\\x1f]")
static var _parts_left := 0


## Drops what Godot would not escape in JSON.
static func plain(text: String) -> String:
	return _unprintable.sub(text, "", true)


static func of(value: Variant, depth: int) -> Variant:
	_parts_left = MOST_PARTS
	return _show(value, depth)


static func of_each(variables: Dictionary, depth: int) -> Dictionary:
	_parts_left = MOST_PARTS
	return _show_members(variables, depth)


## Returns a script's variables as they are stored. A getter is not called, as it could change the game.
static func variables_of(object: Object) -> Dictionary:
	var script := object.get_script() as Script
	if script == null:
		return {}
	var variables := {}
	if script is GDScript and script.resource_path.ends_with(".gd"):
		variables = inst_to_dict(object)
		variables.erase("@path")
		variables.erase("@subpath")
		return variables
	for property in script.get_script_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and not object.has_method("@%s_getter" % property.name):
			variables[property.name] = object.get(property.name)
	return variables


## Returns an expression for a node.
static func path_of(node: Node) -> String:
	if not node.is_inside_tree():
		return "%s, outside the tree" % node.name
	var scene := node.get_tree().current_scene
	if node == scene:
		return "self"
	var path := str(scene.get_path_to(node) if scene and scene.is_ancestor_of(node) else node.get_path())
	return "$" + path if path.replace("/", "_").is_valid_ascii_identifier() else '$"%s"' % plain(path)


static func class_of(object: Object) -> String:
	var script := object.get_script() as Script
	return str(script.get_global_name()) if script and script.get_global_name() != &"" else object.get_class()


## Lists the nodes that say most about the game, nearest the root first.
static func of_tree(tree: SceneTree, depth: int) -> Dictionary:
	_parts_left = MOST_PARTS * 4
	var listed := {}
	var left_out := 0
	var queue: Array[Node] = [tree.root]
	for parent in queue:
		var counts := {}
		for node in parent.get_children():
			var kind := [node.get_class(), node.get_script()]
			counts[kind] = counts.get(kind, 0) + 1
			if listed.size() >= NODES_PER_LEVEL * maxi(depth, 1) or counts[kind] > SIBLINGS_PER_LEVEL * maxi(depth, 1):
				left_out += 1
				continue
			queue.append(node)
			if parent == tree.root or parent == tree.current_scene or _is_notable(node):
				listed[path_of(node)] = _show_object(node, depth)
	if left_out > 0:
		listed["..."] = "%d more nodes; give a larger depth, or read one by its path" % left_out
	return listed


static func _is_notable(node: Node) -> bool:
	return node.get_script() != null or node is PhysicsBody2D or node is PhysicsBody3D or node is Range or node is BaseButton or "text" in node


static func _show(value: Variant, depth: int) -> Variant:
	_parts_left -= 1
	var type := typeof(value)
	if _parts_left < 0:
		depth = 0
	match type:
		TYPE_NIL, TYPE_BOOL, TYPE_INT:
			return value
		TYPE_FLOAT:
			return _show_float(value)
		TYPE_OBJECT:
			if not is_instance_valid(value):
				return null
			return _show_object(value, depth) if depth > 0 else _name_of(value)
		TYPE_CALLABLE:
			return "[Callable]"
		TYPE_SIGNAL:
			return "[Signal %s]" % value.get_name()
		TYPE_RID:
			return "[RID]"
		TYPE_DICTIONARY:
			return _show_members(value, depth - 1) if depth > 0 else "[Dictionary of %d]" % value.size()
	if type >= TYPE_ARRAY:
		return _show_items(value, depth - 1) if depth > 0 else "[Array of %d]" % value.size()
	if depth > 0 and COMPONENTS.has(type):
		var components := {}
		for component: String in COMPONENTS[type]:
			components[component] = _show(value[component], 0)
		return components
	return plain(str(value))


## A number that came from a 32-bit float has only the digits that it had there.
static func _show_float(number: float) -> Variant:
	if not is_finite(number):
		return str(number)
	return int(number) if number == floorf(number) and absf(number) < 1e15 else var_to_str(number).to_float()


static func _name_of(object: Object) -> String:
	if object is Node:
		return "[%s %s]" % [class_of(object), path_of(object)]
	if object is Resource and object.resource_path.begins_with("res://"):
		return "[%s %s]" % [class_of(object), object.resource_path.trim_prefix("res://")]
	return "[%s]" % class_of(object)


static func _show_object(object: Object, depth: int) -> Dictionary:
	var shown := {"class": class_of(object)}
	if object is Resource and object.resource_path != "":
		shown.resource_path = object.resource_path
	if object is Node2D or object is Node3D:
		shown.position = _show(object.position, 1 if depth > 1 else 0)
	if (object is CanvasItem or object is Node3D or object is CanvasLayer) and not object.visible:
		shown.visible = false
	if object is Range:
		shown.value = _show(object.value, 0)
	elif object is Label or object is Button or object is LineEdit or object is RichTextLabel or object is Label3D:
		shown.text = plain(object.text.left(80))
	return shown.merged(_show_members(variables_of(object), depth - 1))


static func _show_members(members: Dictionary, depth: int) -> Dictionary:
	var shown := {}
	for key: Variant in members:
		if shown.size() == MOST_ITEMS:
			shown["..."] = "%d more" % (members.size() - MOST_ITEMS)
			break
		shown[str(_show(key, 0))] = _show_part(members[key], depth)
	return shown


static func _show_items(items: Variant, depth: int) -> Array:
	var shown := []
	for i in mini(items.size(), MOST_ITEMS):
		shown.append(_show_part(items[i], depth))
	if items.size() > MOST_ITEMS:
		shown.append("... %d more" % (items.size() - MOST_ITEMS))
	return shown


## A node or an asset that something holds is only named, as those lead everywhere.
static func _show_part(part: Variant, depth: int) -> Variant:
	var is_named := is_instance_valid(part) and (part is Node or part is Resource and part.get_script() == null)
	return _show(part, 0 if is_named else depth)
