class_name PlayheadProbe
extends RefCounted
## Hears each statement of an inspected game, and passes it on to what a message asks for.

var bridge: PlayheadBridge
var sites: Array
var functions: Array

## The statements that have begun and not ended, outermost first.
var _open := PackedInt32Array()
## What the engine is doing when no statement is running.
var _stage := "loading the scene"
var _target: PlayheadWatch
var _limit := 0
var _wants_same := false
var _writes := []
## The open statements within which a write has been noted, as one is in a setter.
var _have_written := PackedInt32Array()
var _profile: PlayheadProfile
var _debugger: PlayheadDebugger
var _covers := false
var _was_reached := PackedByteArray()
var _reached := []


func _init(owner: PlayheadBridge, index_path: String) -> void:
	bridge = owner
	var index: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(index_path))
	sites = index.sites
	functions = index.functions
	_was_reached.resize(sites.size())
	_debugger = PlayheadDebugger.new(self)
	bridge.tree.physics_frame.connect(enter_stage.bind("a node's own physics"))
	bridge.tree.process_frame.connect(enter_stage.bind("a node's own processing"))


func arm(asked: Dictionary) -> void:
	_covers = _covers or asked.has("cover")
	_profile = PlayheadProfile.new(sites, functions) if asked.has("profile") else null
	_debugger.arm(asked)
	var writes: Dictionary = asked.get("writes", {})
	_target = PlayheadWatch.new(writes.path) if writes.has("path") else null
	_limit = int(writes.get("limit", 0))
	_wants_same = not writes.has("changes_only")
	PlayheadLine.probe = self if _covers or asked or _debugger.is_paused else null


func take_findings() -> Dictionary:
	var findings := {"writes": _writes, "reached": _reached}
	_writes = []
	_reached = []
	return findings.merged(_profile.findings()) if _profile else findings


func position() -> Variant:
	return _debugger.position


func add(node: Node) -> void:
	if node is AnimationMixer and not node.mixer_applied.is_connected(_on_animated):
		node.mixer_applied.connect(_on_animated.bind(node))


func enter_stage(stage: String) -> void:
	_open.clear()
	_have_written.clear()
	blame_engine(_stage)
	_stage = stage


func end_frame() -> void:
	var has_tweens := not bridge.tree.get_processed_tweens().is_empty()
	_stage = _stage if has_tweens else "a deferred call"
	enter_stage("physics")
	_debugger.end_frame()
	if _profile:
		_profile.end_frame()


## Notes a change that no statement made. The cause is empty for an edit.
func blame_engine(cause: String) -> void:
	if _target and _target.has_changed():
		if cause == "physics" and _target.holder() is Control:
			cause = "input"
		_note({"call": "the engine: " + cause if cause else ""})
	_debugger.see_engine()


func enter(function: int) -> void:
	if _profile:
		_profile.enter(function)


func begin(site: int, object: Object, tells_end: bool) -> void:
	if _covers and not _was_reached[site]:
		_was_reached[site] = 1
		_reached.append({"file": sites[site].file, "line": int(sites[site].line)})
	if PlayheadThread.current != null:
		return
	if _profile:
		_profile.begin(site, tells_end)
	if _target or _debugger.has_watches:
		if _open.is_empty():
			blame_engine(_stage)
		else:  # A call that the open statement made has come back into a script.
			_blame_statement(_open[-1], null, 1)
		if tells_end:
			_open.append(site)
	if _debugger.is_armed:
		_debugger.begin(site, object)


func end(site: int, object: Object) -> void:
	if PlayheadThread.current != null:
		return
	if _profile:
		_profile.end(site)
	if _target or _debugger.has_watches:
		var level := _open.rfind(site)
		if level >= 0:
			_open.resize(level)
		var has_written := level >= 0 and level < _have_written.size()
		_have_written.resize(mini(_have_written.size(), _open.size()))
		_blame_statement(site, null if has_written else object, 0)
	if _debugger.is_armed:
		_debugger.end(object)


func _on_animated(mixer: AnimationMixer) -> void:
	if _open.is_empty() and (_target or _debugger.has_watches):
		var playing: String = ' "%s"' % mixer.assigned_animation if mixer is AnimationPlayer else ""
		blame_engine("the animation%s of %s" % [playing, PlayheadValues.path_of(mixer)])


func _blame_statement(site: int, object: Object, inner_calls: int) -> void:
	if _target == null:
		return
	if _target.has_changed() or _wants_same and object and _target.is_assigned_by(object, sites[site].get("assigns", "")):
		var calls := bridge.journal.calls_in(PlayheadJournal.backtrace(false))
		var line := {"file": sites[site].file, "line": int(sites[site].line)}
		# A return statement ends only once its function has left the stack.
		var own := calls.find_custom(func(each: Dictionary) -> bool: return each.file == line.file and each.function == _function_of(site), inner_calls)
		var stack: Array[Dictionary] = [line.merged({"function": _function_of(site)})]
		_note(line.merged({"stack": PlayheadJournal.stack_of(stack + calls.slice(maxi(own + 1, inner_calls)))}))


func _function_of(site: int) -> String:
	return functions[int(sites[site].function)].name


func _note(write: Dictionary) -> void:
	_have_written = _open.duplicate()
	_writes.append(write.merged({"frame": bridge.batch.frames, "old": _target.old, "new": _target.shown}))
	if _writes.size() > _limit:
		_writes.pop_front()
