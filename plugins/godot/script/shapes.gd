class_name PlayheadShapes
extends RefCounted
## The view "collisions": the picture, with every shape that collides drawn over it. It adds no node.

const SOLID := Color(0.0, 0.6, 0.7, 0.45)
const SENSOR := Color(1.0, 0.75, 0.1, 0.35)
const DISABLED := Color(0.5, 0.5, 0.5, 0.25)
const RAY := Color(1.0, 0.2, 0.3)

var _made: Array[RID] = []
var _materials: Dictionary[Color, StandardMaterial3D] = {}
var _edges: Dictionary[Shape3D, Mesh] = {}


func picture(camera: PlayheadCamera) -> Image:
	_draw(camera.renderer.root)
	var image := camera.retake()
	for rid in _made:
		RenderingServer.free_rid(rid)
	return image


func _draw(node: Node) -> void:
	if node is CollisionShape2D and node.shape:
		node.shape.draw(_item_over(node), _color_of(node))
	elif node is CollisionPolygon2D:
		_outline(_item_over(node), node.polygon, _color_of(node))
	elif node is RayCast2D and node.enabled:
		RenderingServer.canvas_item_add_line(_item_over(node), Vector2.ZERO, node.target_position, RAY)
	elif node is TileMapLayer and node.tile_set and node.enabled and node.collision_enabled:
		_draw_tiles(node, node.get_used_cells(), node.get_cell_tile_data, node.get_cell_alternative_tile)
	elif node.is_class("TileMap") and node.tile_set:
		for layer: int in node.get_layers_count():
			var data_of := func(cell: Vector2i) -> TileData: return node.get_cell_tile_data(layer, cell)
			_draw_tiles(node, node.get_used_cells(layer), data_of, func(cell: Vector2i) -> int: return node.get_cell_alternative_tile(layer, cell))
	elif node is CollisionShape3D and node.shape:
		_draw_3d(node, node.shape, Transform3D.IDENTITY, _color_of(node))
	elif node.is_class("GridMap") and node.mesh_library:
		_draw_cells(node)
	for child in node.get_children():
		_draw(child)


func _color_of(shape: Node) -> Color:
	return DISABLED if shape.disabled else SENSOR if shape.get_parent() is Area2D or shape.get_parent() is Area3D else SOLID


## It is not the node's child, as a shape collides though it is hidden.
func _item_over(node: Node2D) -> RID:
	var item := RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(item, node.get_canvas())
	RenderingServer.canvas_item_set_transform(item, node.get_global_transform())
	RenderingServer.canvas_item_set_z_index(item, RenderingServer.CANVAS_ITEM_Z_MAX)
	RenderingServer.canvas_item_set_light_mask(item, 0)
	_made.append(item)
	return item


func _outline(item: RID, points: PackedVector2Array, color: Color) -> void:
	if not Geometry2D.triangulate_polygon(points).is_empty():
		RenderingServer.canvas_item_add_polygon(item, points, [color])
	if points.size() > 1:
		RenderingServer.canvas_item_add_polyline(item, points + points.slice(0, 1), [Color(color, 1.0)])


func _draw_tiles(map: Node2D, cells: Array[Vector2i], data_of: Callable, alternative_of: Callable) -> void:
	var item := _item_over(map)
	var seen := map.get_global_transform_with_canvas().affine_inverse() * map.get_viewport_rect().grow(256)
	for cell in cells:
		var data: TileData = data_of.call(cell)
		var centre: Vector2 = map.map_to_local(cell)
		if data == null or not seen.has_point(centre):
			continue
		var to_map := _turn_of(alternative_of.call(cell)).translated(centre)
		for layer: int in map.tile_set.get_physics_layers_count():
			for polygon in data.get_collision_polygons_count(layer):
				_outline(item, to_map * data.get_collision_polygon_points(layer, polygon), SOLID)


func _turn_of(alternative: int) -> Transform2D:
	var turn := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE else Transform2D.IDENTITY
	return turn.scaled(Vector2(
		-1 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H else 1, -1 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V else 1))


func _draw_cells(map: Node3D) -> void:
	for cell: Vector3i in map.get_used_cells():
		var shapes: Array = map.mesh_library.get_item_shapes(map.get_cell_item(cell))
		var place := Transform3D(map.get_cell_item_basis(cell).scaled(Vector3.ONE * map.cell_scale), map.map_to_local(cell))
		for i in range(0, shapes.size(), 2):
			_draw_3d(map, shapes[i], place * shapes[i + 1], SOLID)


func _draw_3d(node: Node3D, shape: Shape3D, within: Transform3D, color: Color) -> void:
	if not _materials.has(color):
		_materials[color] = StandardMaterial3D.new()
		_materials[color].shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_materials[color].albedo_color = Color(color, 1.0)
		_materials[color].disable_fog = true
		_materials[color].no_depth_test = node is CollisionShape3D and node.get_parent() is not StaticBody3D
	var instance := RenderingServer.instance_create2(_edges_of(shape).get_rid(), node.get_world_3d().scenario)
	RenderingServer.instance_set_transform(instance, node.global_transform * within)
	RenderingServer.instance_geometry_set_material_override(instance, _materials[color].get_rid())
	RenderingServer.instance_geometry_set_cast_shadows_setting(instance, RenderingServer.SHADOW_CASTING_SETTING_OFF)
	_made.append(instance)


## Godot's own mesh has the edges as its first surface, and may have faces as a second.
func _edges_of(shape: Shape3D) -> Mesh:
	if not _edges.has(shape):
		var edges := ArrayMesh.new()
		if shape.get_debug_mesh().get_surface_count() > 0:
			edges.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, shape.get_debug_mesh().surface_get_arrays(0))
		_edges[shape] = edges
	return _edges[shape]
