class_name PlayheadCamera
extends RefCounted
## Takes a picture by drawing the frame once more, in full, with no time passing and nothing in the game told.

const EVERYWHERE := 1e7

var renderer: PlayheadRenderer
## Set once the tree is gone.
var is_blind := false

var _bouncers := []
var _obstacles := 0


func _init(of_renderer: PlayheadRenderer) -> void:
	renderer = of_renderer


## Is called in place of get_image, as a viewport's texture may not have been painted.
static func image_of(texture: Variant) -> Image:
	var camera := PlayheadBridge.current.camera
	if texture is ViewportTexture and camera.renderer.draws and camera.renderer.is_stale and PlayheadThread.current == null:
		camera.develop()
	return texture.get_image()


## Returns the size of a viewport's picture.
static func size_of(viewport: Viewport) -> Vector2i:
	if viewport is Window:
		return Vector2i((viewport.get_visible_rect().size * viewport.get_stretch_transform().get_scale()).round())
	return viewport.size


func take() -> Image:
	if is_blind or not renderer.draws:
		return Image.create_empty(renderer.root.size.x, renderer.root.size.y, false, Image.FORMAT_RGB8)
	if renderer.is_stale:
		develop()
	var image := renderer.root.get_texture().get_image()
	if image.get_format() != Image.FORMAT_RGB8:
		image.convert(Image.FORMAT_RGBA8)
	return image


## Takes a picture of changes that were made to the renderer alone, and will be undone.
func retake() -> Image:
	renderer.is_stale = true
	var image := take()
	renderer.is_stale = true
	PlayheadBridge.current.link.send({"tell": "alive"})
	return image


## Particles in 2D bounce off a field that Godot makes only when it paints them, so that is done whenever it changes.
func keep_obstacles() -> void:
	var bouncers := renderer.emitters.keys().filter(_bounces)
	var obstacles := renderer.occluders.keys().map(func(node: Node2D) -> Array: return [node.global_transform, node.is_visible_in_tree()])
	var sum := hash([obstacles, renderer.root.canvas_transform, renderer.root.size])
	if not bouncers.is_empty() and (sum != _obstacles or bouncers != _bouncers):
		for _drawing in 1 if bouncers == _bouncers else 2:  # The first only finds that a field is needed.
			_unnoticed(renderer.cull.bind(bouncers, 0.0))
		_unnoticed(_finish_drawing)
	_bouncers = bouncers
	_obstacles = sum


func _bounces(emitter: Node) -> bool:
	if emitter is not GPUParticles2D or not renderer.emitters[emitter]:
		return false
	var material: Material = emitter.process_material
	if material is ShaderMaterial:
		return material.shader != null and material.shader.code.contains("COLLIDED")
	return material is ParticleProcessMaterial and material.collision_mode != ParticleProcessMaterial.COLLISION_DISABLED


func develop() -> void:
	_unnoticed(_paint)
	renderer.is_stale = false


## Calls a function that draws some viewports.
func _unnoticed(draw: Callable) -> void:
	var kept := renderer.subviewports.keys() if renderer.keeps_viewports else []
	var speeds := renderer.hold_emitters(renderer.emitters.keys())
	var bounds := _pin_notifiers()
	for viewport: Viewport in kept:
		RenderingServer.viewport_set_active(viewport.get_viewport_rid(), false)
	RenderingServer.set_block_signals(true)
	draw.call(renderer.skippable_viewports())
	RenderingServer.set_block_signals(false)
	for viewport: Viewport in kept:
		RenderingServer.viewport_set_active(viewport.get_viewport_rid(), true)
	_unpin_notifiers(bounds)
	renderer.release_emitters(speeds)


func _paint(viewports: Array) -> void:
	renderer.set_drawn(viewports, true)
	if not renderer.draws_all:
		for viewport: Viewport in viewports:
			_forget_lighting(viewport)
	RenderingServer.force_draw(false, 0.0)


## Does the work that the last drawing left for the next.
func _finish_drawing(viewports: Array) -> void:
	renderer.cull(viewports, [], 0.0)


## Godot spreads some lighting over frames, which would make a picture depend on those before it.
func _forget_lighting(viewport: Viewport) -> void:
	var camera := viewport.get_camera_3d()
	if camera == null:
		return
	var world := viewport.find_world_3d()
	for environment: Environment in [camera.environment, world.environment, world.fallback_environment]:
		if environment and environment.sky and environment.sky.process_mode != Sky.PROCESS_MODE_REALTIME:
			RenderingServer.sky_set_mode(environment.sky.get_rid(), RenderingServer.SKY_MODE_QUALITY)
	for size: int in [0, viewport.positional_shadow_atlas_size]:
		RenderingServer.viewport_set_positional_shadow_atlas_size(viewport.get_viewport_rid(), size, viewport.positional_shadow_atlas_16_bits)


## Keeps each notifier on or off screen as it is, though the game may have moved it since the frame was drawn.
func _pin_notifiers() -> Dictionary:
	var bounds := {}
	for notifier: VisibleOnScreenNotifier2D in renderer.notifiers_2d:
		if notifier.is_on_screen():
			bounds[notifier] = notifier.rect
			notifier.rect = Rect2().grow(EVERYWHERE)
		elif notifier.get_child_count() == 0:
			RenderingServer.canvas_item_set_visibility_layer(notifier.get_canvas_item(), 0)
	for notifier: VisibleOnScreenNotifier3D in renderer.notifiers_3d:
		if notifier.is_on_screen():
			bounds[notifier] = notifier.aabb
			notifier.aabb = AABB().grow(sqrt(EVERYWHERE))
		else:
			RenderingServer.instance_set_layer_mask(notifier.get_instance(), 0)
	return bounds


func _unpin_notifiers(bounds: Dictionary) -> void:
	for notifier: VisibleOnScreenNotifier2D in renderer.notifiers_2d:
		notifier.rect = bounds.get(notifier, notifier.rect)
		RenderingServer.canvas_item_set_visibility_layer(notifier.get_canvas_item(), notifier.visibility_layer)
	for notifier: VisibleOnScreenNotifier3D in renderer.notifiers_3d:
		notifier.aabb = bounds.get(notifier, notifier.aabb)
		RenderingServer.instance_set_layer_mask(notifier.get_instance(), notifier.layers)
