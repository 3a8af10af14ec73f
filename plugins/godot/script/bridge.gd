class_name PlayheadBridge
extends RefCounted
## Ends each frame, and answers Playhead's messages between frames.
##
## Godot's own drawing is off. A frame ends inside the engine's last flush of deferred calls, where the
## bridge draws in its place. That is the one spot from which an edit's deferred effects can be waited for.

## How often the end of a frame goes to the back of the queue, to let chains of deferred calls finish.
const HOPS := 16
const CAN: Array[String] = [
	"keys", "text", "mouse", "mouse_by", "mouse_on", "touches", "axes", "batch", "digest",
	"evaluate", "variables", "edit", "writes", "painters", "profile", "cover", "debug",
]

static var current: PlayheadBridge

var tree: SceneTree
var link := PlayheadLink.new()
var journal: PlayheadJournal
var scope := PlayheadScope.new()
var input: PlayheadInput
var renderer: PlayheadRenderer
var camera: PlayheadCamera
var batch: PlayheadBatch
## A PlayheadProbe, in a run that is inspected. It has no type so that other runs need not compile it.
var probe: RefCounted
var has_quit := false

var _boot: Dictionary
var _sounds := PlayheadSounds.new()
var _has_sounds := false
var _is_paused := false
## The last frame that was left to end by itself, as a headless one can. The timer tells how far it has got.
var _left_alone := -1
var _endless_timer: SceneTreeTimer
var _time_before_timers: float


func _init(main_loop: SceneTree) -> void:
	current = self
	tree = main_loop
	_boot = link.receive()
	journal = PlayheadJournal.new(_boot.extra.embedded)
	OS.add_logger(journal)
	PlayheadClock.start(int(_boot.date))
	PlayheadChance.start(int(_boot.seed))
	PlayheadDigest.private_folder = _boot.extra.home
	renderer = PlayheadRenderer.new(tree.root, _boot.extra.draw, _boot.extra.keeps_viewports)
	if not renderer.draws:
		renderer.size_headless_window(Vector2i(_boot.options.get("width", 0), _boot.options.get("height", 0)))
	camera = PlayheadCamera.new(renderer)
	input = PlayheadInput.new(tree.root, _boot.extra.owns_display)
	batch = PlayheadBatch.new(self, _boot)
	if _boot.get("inspected", false):
		probe = (load(_boot.extra.folder + "probe.gd") as GDScript).new(self, _boot.extra.folder + "index.json")
		probe.arm(_boot.get("probe", {}))
	if _boot.extra.lacks != "":
		journal.fail({"message": _boot.extra.lacks})
	_endless_timer = tree.create_timer(1e9, true, false, true)
	tree.node_added.connect(_on_node_added)
	tree.process_frame.connect(_on_process)
	tree.root.tree_exiting.connect(stop_for_good)


## Sees to it that this frame is the last of its batch.
func stop_soon() -> void:
	if batch:
		batch.deadline = 0
	if _left_alone == Engine.get_process_frames():
		_left_alone = -1
		if _endless_timer.time_left == _time_before_timers:
			_await_timers()
		else:
			_on_timers()


## Answers from inside a frame, and returns when the frame is to go on.
func pause(place: Dictionary) -> void:
	_is_paused = true
	renderer.is_stale = true
	_answer_batch({"state": "break", "pause": place})
	_serve()
	_is_paused = false


## Answers for a game that has no next frame. It never returns.
func stop_for_good() -> void:
	has_quit = true
	camera.is_blind = true
	batch.observe()
	_answer_batch({})
	_is_paused = true
	while true:
		_serve()


## Says more than the C++ backtrace with which Godot's output will end.
func report_crash() -> void:
	var stack := PlayheadJournal.stack_of(journal.calls_in(PlayheadJournal.backtrace(false)))
	var place: String = " in " + stack[0] if stack else " outside the game's scripts"
	link.send({"broken": "Godot crashed" + place + ("; it last said: " + journal.last_error if journal.last_error else "")})


func _on_node_added(node: Node) -> void:
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_sounds.add(node)
		_has_sounds = true
	elif renderer.draws:
		renderer.add(node)
	if probe:
		probe.add(node)


func _on_process() -> void:
	if _has_sounds:
		_sounds.advance()
	if not PlayheadThread.running.is_empty():
		PlayheadThread.give_turns()
	if renderer.draws or Engine.get_process_frames() >= batch.quiet_until or Time.get_ticks_msec() >= batch.deadline:
		_await_timers()
	else:
		_left_alone = Engine.get_process_frames()
		_time_before_timers = _endless_timer.time_left


func _await_timers() -> void:
	tree.create_timer(0.0, true, false, true).timeout.connect(_on_timers)


func _on_timers() -> void:
	if probe:
		probe.enter_stage("a tween")
	if not renderer.emitters.is_empty():
		_hop.call_deferred(HOPS >> 1, renderer.wake_emitters)
	_hop.call_deferred(HOPS, _end_frame)


func _hop(hops: int, then: Callable) -> void:
	if hops > 0:
		_hop.call_deferred(hops - 1, then)
	else:
		then.call()


func _end_frame() -> void:
	if probe:
		probe.end_frame()
	if renderer.draws:
		renderer.tick()
		if not renderer.emitters.is_empty() and not renderer.draws_all:
			camera.keep_obstacles()
	PlayheadClock.end_frame()
	if batch.end_frame():
		return
	_answer_batch({})
	_serve()


func _answer_batch(answer: Dictionary) -> void:
	answer.merge(batch.answer)
	answer.frames = batch.frames
	if batch.is_boot:
		answer.merge(_introduction())
	if probe:
		answer.merge(probe.take_findings())
	if not answer.has("state"):
		answer.merge(journal.take_failure(not has_quit))
	if has_quit and not answer.has("error"):
		answer.state = "ended"
	_send(answer)


func _introduction() -> Dictionary:
	var can := CAN.filter(func(word: String) -> bool: return renderer.draws or word != "painters")
	return {
		"can": can, "inspect": ["writes", "profile", "cover", "debug"], "views": ["collisions"] if renderer.draws else [],
		"buttons": input.buttons(), "play_buttons": input.play_buttons(), "fps": PlayheadClock.FPS, "details": _boot.extra.details,
		"megabytes": 250 + (OS.get_static_memory_usage() >> 20) + (int(Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED)) >> 20),
	}


func _send(answer: Dictionary, data := PackedByteArray()) -> void:
	answer.merge(journal.take_lines())
	link.send(answer, data)


## Answers messages, and returns once the engine has work to do.
func _serve() -> void:
	while true:
		var message := link.receive()
		match message.do:
			"run":
				if _run(message):
					return
			"edit":
				if _edit(message):
					return
			"picture":
				_send_picture(message.get("show", ""))
			"evaluate":
				_send(scope.answer(message.expressions, int(message.depth)))
			"variables":
				_send({"variables": PlayheadValues.of_tree(tree, int(message.depth))})
			"painters":
				_send(_tool("painters").find(camera, Vector2i(message.pixel[0], message.pixel[1]), int(message.limit)))
			"breakpoint":
				_send(_tool("watch").check(scope, message))
			"position":
				_send({"at": probe.position() if _is_paused and probe and not has_quit else journal.position})


## Returns one of the bridge's scripts that few runs need.
func _tool(script_name: String) -> GDScript:
	return load(_boot.extra.folder + script_name + ".gd")


func _run(message: Dictionary) -> bool:
	scope.forget_checks()
	batch = PlayheadBatch.new(self, message)
	if probe:
		probe.arm(message.get("probe", {}))
	if _is_paused or batch.begin_frame():
		return true
	_answer_batch({})
	return false


func _edit(message: Dictionary) -> bool:
	batch = PlayheadBatch.new(self, message)
	if probe and not _is_paused:
		probe.arm(message.get("probe", {}))
		probe.enter_stage("")
	batch.answer = scope.edit(message.code)
	renderer.is_stale = true
	if _is_paused:
		_send(batch.answer)
	else:
		_hop.call_deferred(HOPS, _end_edit)
	return not _is_paused


func _end_edit() -> void:
	if probe:
		probe.enter_stage("physics")
	_answer_batch({})
	_serve()


func _send_picture(view: String) -> void:
	var image: Image = camera.take() if view == "" else _tool("shapes").new().picture(camera)
	var format := "rgb" if image.get_format() == Image.FORMAT_RGB8 else "rgba"
	_send({"width": image.get_width(), "height": image.get_height(), "format": format}, image.get_data())
