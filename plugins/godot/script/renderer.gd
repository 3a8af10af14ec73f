class_name PlayheadRenderer
extends RefCounted
## Draws each frame, but only as much of it as the game could notice.
##
## Godot's renderer runs every frame, so shader time, particles and its signals go on as for a player. But
## nothing is painted: with no visibility notifiers the viewports are off, and with some they cull on a layer
## that holds only those, so it is still Godot that decides what is on screen.

const NOTIFIER_LAYER := 1 << 31
const EVERY_LAYER := 0xFFFFFFFF

var root: Window
var draws: bool
var draws_all: bool
## Whether the window's texture is older than the game.
var is_stale := true
var notifiers_2d: Dictionary[Node, bool] = {}
var notifiers_3d: Dictionary[Node, bool] = {}
## Has whether each was shown in the last frame.
var emitters: Dictionary[Node, bool] = {}
var subviewports: Dictionary[Node, bool] = {}
var occluders: Dictionary[Node, bool] = {}
## Whether what a SubViewport holds may outlast a frame, so that each must really be drawn.
var keeps_viewports: bool

## A viewport of a few pixels for each real one, through which its 3D camera culls.
var _peepholes: Array[RID] = []
var _bare_environment := Environment.new()


func _init(window: Window, mode: String, keeps: bool) -> void:
	root = window
	draws = mode != "none"
	draws_all = mode == "all"
	keeps_viewports = keeps
	RenderingServer.render_loop_enabled = false


## Headless, Godot's window is 64 pixels square.
func size_headless_window(size: Vector2i) -> void:
	for axis: String in ["width", "height"]:
		var overridden: int = ProjectSettings.get_setting("display/window/size/window_%s_override" % axis)
		var index := int(axis == "height")
		if size[index] == 0:
			size[index] = overridden if overridden > 0 else ProjectSettings.get_setting("display/window/size/viewport_" + axis)
	root.tree_entered.connect(root.set_size.bind(size))


func add(node: Node) -> void:
	if node is ReflectionProbe and not draws_all:
		# Godot fills one over many painted frames, and to fill it for each picture costs dozens of paintings.
		RenderingServer.instance_set_layer_mask(node.get_instance(), 0)
	var group: Dictionary[Node, bool]
	if node is VisibleOnScreenNotifier2D:
		group = notifiers_2d
	elif node is VisibleOnScreenNotifier3D:
		group = notifiers_3d
	elif node is GPUParticles2D or node is GPUParticles3D:
		group = emitters
	elif node is SubViewport:
		group = subviewports
	elif node is LightOccluder2D:
		group = occluders
	else:
		return
	group[node] = false
	node.tree_exiting.connect(func() -> void: group.erase(node), CONNECT_ONE_SHOT)


## Has particles move in this frame, which Godot does only for those that it painted in the last.
func wake_emitters() -> void:
	if draws_all:
		return
	for emitter in emitters:
		if emitter is GPUParticles2D:
			emitter.queue_redraw()
		elif emitter.is_visible_in_tree():
			RenderingServer.particles_request_process(emitter.get_base())


func tick() -> void:
	var step := root.get_process_delta_time()
	if draws_all:
		RenderingServer.viewport_set_update_mode(root.get_viewport_rid(), RenderingServer.VIEWPORT_UPDATE_ALWAYS)
		RenderingServer.force_draw(false, step)
		is_stale = false
		return
	is_stale = true
	var speeds := hold_emitters(_newly_hidden())
	var viewports := skippable_viewports()
	if keeps_viewports:
		_draw_hidden_viewports()
	cull(viewports, [], step)
	release_emitters(speeds)


## Draws as little as will tell each notifier whether it is on screen, and paints some items too.
func cull(viewports: Array, painted: Array, step: float) -> void:
	var items := notifiers_2d.keys() + painted
	var is_needed := not items.is_empty() or not notifiers_3d.is_empty()
	if is_needed and _can_cull_alone(viewports):
		_cull_alone(viewports, items, step)
	else:
		set_drawn(viewports, is_needed)
		RenderingServer.force_draw(false, step)


## Returns the viewports whose pictures depend on nothing but the present.
func skippable_viewports() -> Array:
	return [root] if keeps_viewports else [root] + subviewports.keys().filter(_is_on)


func set_drawn(viewports: Array, is_drawn: bool) -> void:
	RenderingServer.viewport_attach_to_screen(root.get_viewport_rid(), Rect2(), DisplayServer.INVALID_WINDOW_ID)
	var mode := RenderingServer.VIEWPORT_UPDATE_ALWAYS if is_drawn else RenderingServer.VIEWPORT_UPDATE_DISABLED
	for viewport: Viewport in viewports:
		RenderingServer.viewport_set_update_mode(viewport.get_viewport_rid(), mode)


## Stops particles for one drawing, and returns what lets them go on. Those that are paused already stand still.
func hold_emitters(held: Array) -> Dictionary:
	var speeds := {}
	for emitter: Node in held:
		if emitter.can_process():
			speeds[emitter] = emitter.speed_scale
			emitter.speed_scale = 0.0
	return speeds


func release_emitters(speeds: Dictionary) -> void:
	for emitter: Variant in speeds:
		if is_instance_valid(emitter):
			emitter.speed_scale = speeds[emitter]


## These would move once more only if the last frame's picture was taken.
func _newly_hidden() -> Array:
	var hidden := []
	for emitter in emitters:
		var is_shown: bool = emitter.is_visible_in_tree()
		if emitters[emitter] and not is_shown:
			hidden.append(emitter)
		emitters[emitter] = is_shown
	return hidden


func _is_on(viewport: SubViewport) -> bool:
	return viewport.render_target_update_mode != SubViewport.UPDATE_DISABLED


## Godot would draw one of these only after a picture that showed it.
func _draw_hidden_viewports() -> void:
	for viewport: SubViewport in subviewports:
		if viewport.render_target_update_mode in [SubViewport.UPDATE_WHEN_VISIBLE, SubViewport.UPDATE_WHEN_PARENT_VISIBLE]:
			RenderingServer.viewport_set_update_mode(viewport.get_viewport_rid(), RenderingServer.VIEWPORT_UPDATE_ALWAYS)


## It cannot where a mask or an occluder, which the notifiers' layer would get round, decides what is seen.
func _can_cull_alone(viewports: Array) -> bool:
	for viewport: Viewport in viewports:
		if viewport.canvas_cull_mask != EVERY_LAYER:
			return false
		var camera := viewport.get_camera_3d()
		for notifier: VisibleOnScreenNotifier3D in notifiers_3d:
			if camera and (viewport.use_occlusion_culling or not notifier.layers & camera.cull_mask):
				return false
	return true


func _cull_alone(viewports: Array, items: Array, step: float) -> void:
	set_drawn(viewports, not items.is_empty())
	_mark(items)
	var cameras := _open_peepholes(viewports) if not notifiers_3d.is_empty() else []
	for viewport: Viewport in viewports:
		_set_blind(viewport, true)
	RenderingServer.force_draw(false, step)
	for viewport: Variant in viewports:
		if is_instance_valid(viewport):
			_set_blind(viewport, false)
	for peephole in _peepholes:
		RenderingServer.viewport_set_update_mode(peephole, RenderingServer.VIEWPORT_UPDATE_DISABLED)
	for camera: Variant in cameras:
		if is_instance_valid(camera):
			RenderingServer.camera_set_cull_mask(camera.get_camera_rid(), camera.cull_mask)
			RenderingServer.camera_set_environment(camera.get_camera_rid(), camera.environment.get_rid() if camera.environment else RID())


## An item is culled with all that is below it, so a notifier's ancestors are on its layer too.
func _mark(items: Array) -> void:
	for notifier: VisibleOnScreenNotifier3D in notifiers_3d:
		RenderingServer.instance_set_layer_mask(notifier.get_instance(), notifier.layers | NOTIFIER_LAYER)
	for leaf: CanvasItem in items:
		var item := leaf
		while item and item.visibility_layer != 0:
			RenderingServer.canvas_item_set_visibility_layer(item.get_canvas_item(), item.visibility_layer | NOTIFIER_LAYER)
			item = item.get_parent() as CanvasItem


func _set_blind(viewport: Viewport, is_blind: bool) -> void:
	var rid := viewport.get_viewport_rid()
	RenderingServer.viewport_set_canvas_cull_mask(rid, NOTIFIER_LAYER if is_blind else viewport.canvas_cull_mask)
	RenderingServer.viewport_set_clear_mode(rid, RenderingServer.VIEWPORT_CLEAR_NEVER if is_blind else RenderingServer.VIEWPORT_CLEAR_ALWAYS)
	RenderingServer.viewport_set_disable_3d(rid, is_blind or viewport.disable_3d)
	RenderingServer.viewport_set_environment_mode(
		rid, RenderingServer.VIEWPORT_ENVIRONMENT_DISABLED if is_blind else RenderingServer.VIEWPORT_ENVIRONMENT_INHERIT)


## Returns the cameras that it has changed.
func _open_peepholes(viewports: Array) -> Array:
	var cameras := []
	for viewport: Viewport in viewports:
		var camera := viewport.get_camera_3d()
		if camera == null or viewport.disable_3d:
			continue
		if cameras.size() == _peepholes.size():
			_peepholes.append(RenderingServer.viewport_create())
			RenderingServer.viewport_set_active(_peepholes[-1], true)
		var peephole := _peepholes[cameras.size()]
		var size := _least_of_shape(PlayheadCamera.size_of(viewport))
		RenderingServer.viewport_set_size(peephole, size.x, size.y)
		RenderingServer.viewport_set_scenario(peephole, viewport.find_world_3d().scenario)
		RenderingServer.viewport_attach_camera(peephole, camera.get_camera_rid())
		RenderingServer.viewport_set_update_mode(peephole, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
		RenderingServer.camera_set_cull_mask(camera.get_camera_rid(), NOTIFIER_LAYER)
		RenderingServer.camera_set_environment(camera.get_camera_rid(), _bare_environment.get_rid())
		cameras.append(camera)
	return cameras


## Returns the smallest size that Godot draws and that has exactly the same ratio.
func _least_of_shape(size: Vector2i) -> Vector2i:
	var divisors := size
	while divisors.y != 0:
		divisors = Vector2i(divisors.y, divisors.x % divisors.y)
	@warning_ignore("integer_division")
	return size / maxi(divisors.x, 1) * 2
