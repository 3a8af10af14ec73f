class_name PlayheadDebugger
extends RefCounted
## Pauses at breakpoints and at the end of a motion. A place in a frame is the count of its statements' calls.

var is_armed := false
var is_paused := false
var has_watches := false
var position: Variant

var _probe: PlayheadProbe
var _bridge: PlayheadBridge
## Has the condition of the breakpoint at each statement that has one.
var _stops: Dictionary[int, String] = {}
var _watches: Array[Dictionary] = []
var _calls := 0
var _pause_at := {}
## A motion ends at the next statement that is no deeper than this.
var _deepest := -1
var _paused_depth := 0
var _paused_line := []


func _init(probe: PlayheadProbe) -> void:
	_probe = probe
	_bridge = probe.bridge


func arm(asked: Dictionary) -> void:
	_stops.clear()
	_watches.clear()
	for point: Dictionary in asked.get("breakpoints", []):
		if point.has("on_write"):
			_watches.append(point.merged({"watch": PlayheadWatch.new(point.on_write)}))
		else:
			var where: PackedStringArray = point.at.rsplit(":", true, 1)
			var site := _probe.sites.find_custom(func(each: Dictionary) -> bool: return each.line == where[1].to_int() and each.file == where[0])
			_stops[site] = point.get("when", "")
	_pause_at = asked.get("pause_at", {})
	var motion: String = asked.get("motion", "continue")
	_deepest = -1 if motion == "continue" else 1 << 20
	if is_paused and motion in ["next", "out"]:
		_deepest = _paused_depth - int(motion == "out")
	has_watches = not _watches.is_empty()
	is_armed = asked.has("breakpoints") or asked.has("motion") or asked.has("pause_at")


func end_frame() -> void:
	_calls = 0
	_paused_line = []


func begin(site: int, object: Object) -> void:
	_calls += 1
	if _pause_at.get("call") == _calls:
		_pause(object, _pause_at.reason)
	elif _stops.has(site) and _holds(_stops[site], object):
		_pause(object, "breakpoint")
	elif _deepest >= 0 and _ends_motion():
		_pause(object, "step")


func end(object: Object) -> void:
	_calls += 1
	var reason: String = _pause_at.reason if _pause_at.get("call") == _calls else _written(object)
	if reason != "":
		_pause(object, reason)


## The engine's own writes have no line to pause at, so they are only kept from being laid to the next one.
func see_engine() -> void:
	for point in _watches:
		point.watch.has_changed()


func _written(object: Object) -> String:
	for point in _watches:
		var watch: PlayheadWatch = point.watch
		if watch.has_changed() and _holds(point.get("when", ""), object):
			return "%s went from %s to %s" % [point.on_write, JSON.stringify(watch.old), JSON.stringify(watch.shown)]
	return ""


func _ends_motion() -> bool:
	var trace := PlayheadJournal.backtrace(false)
	return _depth_of(trace) <= _deepest and _line_of(trace) != _paused_line


func _depth_of(trace: ScriptBacktrace) -> int:
	var depth := 0
	for level in trace.get_frame_count():
		depth += int(not _bridge.journal.place_of(trace.get_frame_file(level), 0).is_empty())
	return depth


func _line_of(trace: ScriptBacktrace) -> Array:
	var calls := _bridge.journal.calls_in(trace)
	return [calls[0].file, calls[0].line, _depth_of(trace)] if calls else []


## A condition that fails holds, so that the fault is seen.
func _holds(condition: String, object: Object) -> bool:
	if condition == "":
		return true
	_enter_scope(object)
	var outcome := _bridge.scope.evaluate(condition)
	_leave_scope()
	return outcome.has("error") or (true if outcome.value else false)


func _pause(object: Object, reason: String) -> void:
	var trace := PlayheadJournal.backtrace(false)
	_paused_depth = _depth_of(trace)
	_paused_line = _line_of(trace)
	position = _bridge.journal.here(reason)
	_enter_scope(object)
	is_paused = true
	PlayheadLine.is_muted = true
	_bridge.pause({"call": _calls, "reason": reason})
	PlayheadLine.is_muted = false
	is_paused = false
	_leave_scope()


func _enter_scope(object: Object) -> void:
	var trace := PlayheadJournal.backtrace(true)
	var calls := _bridge.journal.calls_in(trace)
	_bridge.scope.paused_self = object
	_bridge.scope.paused_locals = PlayheadJournal.locals_in(trace, calls[0].level) if calls else {}


func _leave_scope() -> void:
	_bridge.scope.paused_self = null
	_bridge.scope.paused_locals = {}
