class_name PlayheadDigest
## A checksum of every node's place and script variables. It leaves out what differs between two like runs.

const DEPTH := 3
const MOST_ITEMS := 24
## A number this large may be an object's id.
const LEAST_ID := 1 << 32

## Is in the whole path of everything that the game reads or writes.
static var private_folder: String


static func of(tree: SceneTree) -> int:
	return _of_node(tree.root)


static func _of_node(node: Node) -> int:
	var parts: Array = [node.name]
	if node is Node2D or node is Node3D:
		parts = [node.name, node.transform, node.visible]
	elif node is Control:
		parts = [node.name, node.position, node.visible, _of_value(node.text, 0) if node is Label else 0]
	if node.get_script() != null:
		parts.append(_of_values(PlayheadValues.variables_of(node).values(), DEPTH))
	for child in node.get_children():
		parts.append(_of_node(child))
	return parts.hash()


static func _of_values(values: Array, depth: int) -> int:
	var sum := 0
	for value: Variant in values:
		sum = (sum * 31 + _of_value(value, depth)) & 0xFFFFFFFF
	return sum


static func _of_value(value: Variant, depth: int) -> int:
	match typeof(value):
		TYPE_INT:
			return value if value > -LEAST_ID and value < LEAST_ID else 0
		TYPE_STRING:
			return 0 if value.contains(private_folder) or value.contains("#") else value.hash()
		TYPE_OBJECT:
			if not is_instance_valid(value):
				return 0
			if value is RandomNumberGenerator:
				return hash(value.state)
			return 1 if depth == 0 or value is Node else _of_values(PlayheadValues.variables_of(value).values(), depth - 1)
		TYPE_ARRAY:
			return value.size() + (0 if depth == 0 else _of_values(value.slice(0, MOST_ITEMS), depth - 1))
		TYPE_DICTIONARY:
			return value.size() + (0 if depth == 0 or value.size() > 1000 else _of_values(value.values().slice(0, MOST_ITEMS), depth - 1))
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_NODE_PATH:
			return 0
		TYPE_PACKED_BYTE_ARRAY, TYPE_PACKED_INT64_ARRAY, TYPE_PACKED_STRING_ARRAY:
			return value.size()
	return hash(value)
