class_name PlayheadPainters
extends RefCounted
## Finds the nodes that make a pixel, by drawing the frame with some of them left out.

## Once it has found one, it looks for those behind only for this long.
const PATIENCE_MSEC := 3000
const NOWHERE := Rect2(1e7, 1e7, 1, 1)

var _camera: PlayheadCamera
var _pixel: Vector2i
## The nodes that may paint the pixel, topmost first as far as the tree tells.
var _suspects: Array[Node] = []


## Answers the message "painters".
static func find(camera: PlayheadCamera, pixel: Vector2i, limit: int) -> Dictionary:
	var size := camera.take().get_size()
	if not Rect2i(Vector2i.ZERO, size).has_point(pixel):
		return {"refuse": "pixel %d, %d is outside the picture of %d by %d" % [pixel.x, pixel.y, size.x, size.y]}
	return {"painters": PlayheadPainters.new(camera, pixel)._peel(limit)}


func _init(camera: PlayheadCamera, pixel: Vector2i) -> void:
	_camera = camera
	_pixel = pixel
	_gather(camera.renderer.root)
	_suspects.reverse()


func _gather(node: Node) -> void:
	var paints: bool = node is CanvasItem or node is GeometryInstance3D or node.is_class("GridMap")
	if paints and node.is_visible_in_tree() and node is not SubViewportContainer and _may_cover(node):
		_suspects.append(node)
	for child in node.get_children(true):
		_gather(child)


## Rules out the meshes that are off the pixel's ray. They may still cast a shadow there, which is not painting it.
func _may_cover(node: Node) -> bool:
	var root := _camera.renderer.root
	if node is not MeshInstance3D or node.get_skin_reference() or node.get_viewport() != root or root.get_camera_3d() == null:
		return true
	var place := root.get_stretch_transform().affine_inverse() * (Vector2(_pixel) + Vector2(0.5, 0.5))
	var box: AABB = node.global_transform * node.get_aabb()
	var eye := root.get_camera_3d()
	return box.grow(box.size.length() / 4).intersects_ray(eye.project_ray_origin(place), eye.project_ray_normal(place)) != null


func _peel(limit: int) -> Array:
	var painters := []
	var hidden: Array[Node] = []
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	var color := _camera.take().get_pixelv(_pixel)
	var bare := _color_without(_suspects)
	while color != bare and painters.size() < limit and (painters.is_empty() or Time.get_ticks_msec() < deadline):
		# Leaving out the first `same` changes nothing, and leaving out the first `differs` does.
		var same := 0
		var differs := _suspects.size()
		while differs - same > 1:
			var middle := (same + differs) >> 1
			if _color_without(hidden + _suspects.slice(0, middle)) == color:
				same = middle
			else:
				differs = middle
		hidden.append(_suspects.pop_at(same))
		var behind := _color_without(hidden)
		painters.append(_describe(hidden[-1]).merged({"new": "#" + color.to_html(false), "old": "#" + behind.to_html(false)}))
		color = behind
	if color == bare and painters.size() < limit:
		painters.append({"call": "the engine: the clear color or the sky", "new": "#" + color.to_html(false)})
	return painters


func _color_without(nodes: Array[Node]) -> Color:
	for node in nodes:
		_set_hidden(node, true)
	var color := _camera.retake().get_pixelv(_pixel)
	for node in nodes:
		_set_hidden(node, false)
	return color


func _set_hidden(node: Node, is_hidden: bool) -> void:
	if node is TileMapLayer:  # It paints through items of its own, which are no nodes.
		RenderingServer.canvas_item_set_modulate(node.get_canvas_item(), Color.TRANSPARENT if is_hidden else node.modulate)
	elif node is CanvasItem:
		RenderingServer.canvas_item_set_self_modulate(node.get_canvas_item(), Color.TRANSPARENT if is_hidden else node.self_modulate)
		if (node.material or node.use_parent_material) and not node.get("clip_contents"):  # A shader may ignore the color.
			var rect := NOWHERE if is_hidden else Rect2(Vector2.ZERO, node.size if node is Control else Vector2.ZERO)
			RenderingServer.canvas_item_set_custom_rect(node.get_canvas_item(), is_hidden or node is Control, rect)
	elif node is GeometryInstance3D:
		RenderingServer.instance_set_layer_mask(node.get_instance(), 0 if is_hidden else node.layers)
	else:
		node.set_block_signals(true)
		node.visible = not is_hidden
		node.set_block_signals(false)


## Names the node, and its script or else the scene that it was made in.
func _describe(node: Node) -> Dictionary:
	var script := node.get_script() as Script
	var home := node.scene_file_path if node.scene_file_path != "" or node.owner == null else node.owner.scene_file_path
	var file := script.resource_path.get_slice("::", 0) if script and node.has_method(&"_draw") else home
	return {"call": "%s %s" % [PlayheadValues.class_of(node), PlayheadValues.path_of(node)], "file": file.trim_prefix("res://")}
