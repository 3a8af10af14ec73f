class_name PlayheadJournal
extends Logger
## Takes what the game prints, and its errors, for the next answer.

const MOST_LINES := 2000
const MOST_CALLS := 24

var has_failed := false
## Where the last error was, with its locals, or null.
var position: Variant
var last_error := ""
## While a user's code runs, its errors come here and are no fault of the game's.
var is_catching := false
var caught: Array[Dictionary] = []

## Has the file and the first line of each script that is embedded in a scene.
var _embedded: Dictionary
var _lines: Array[String] = []
var _lists := {}
var _failure := {}
var _reported := {}
var _repeats := 0
var _object_id := RegEx.create_from_string("#-?\\d{6,}")
var _bad_resource := RegEx.create_from_string(
	"(?J)^(?<file>res://.*):(?<line>\\d+) - (?<what>Parse Error: .*)|^(?<what>Parse Error: .*) \\[Resource file (?<file>res://.*):(?<line>\\d+)\\]")
var _knock_on := RegEx.create_from_string("Could not (resolve|parse|preload|find)|Failed to compile depended|Cannot infer|Failed loading")


func _init(embedded: Dictionary) -> void:
	_embedded = embedded


func note(list: String, line: String) -> void:
	_lists.get_or_add(list, {})[PlayheadValues.plain(line)] = true


func fail(failure: Dictionary) -> void:
	var key := "%s:%s: %s" % [failure.get("file"), failure.get("line"), failure.message]
	if _reported.has(key):
		_repeats += 1
		return
	_reported[key] = true
	# Godot names the scripts that depend on a faulty one before it names that one.
	if not has_failed or _failure.get("unbuilt") and failure.get("unbuilt") and _is_knock_on(_failure) and not _is_knock_on(failure):
		has_failed = true
		_failure = failure
		PlayheadBridge.current.stop_soon()
	else:
		_say("ERROR: " + key)


func take_failure(carries_on: bool) -> Dictionary:
	var status := {"repeated_errors": _repeats}
	if has_failed:
		status.error = _failure.merged({"carries_on": carries_on})
	has_failed = false
	_repeats = 0
	return status


func take_lines() -> Dictionary:
	var taken := {"log": _lines, "lists": {}}
	for list: String in _lists:
		taken.lists[list] = _lists[list].keys()
	_lines = []
	_lists = {}
	return taken


## Returns the game's own calls in a backtrace, innermost first.
func calls_in(trace: ScriptBacktrace) -> Array[Dictionary]:
	var calls: Array[Dictionary] = []
	for level in trace.get_frame_count():
		var place := place_of(trace.get_frame_file(level), trace.get_frame_line(level))
		if not place.is_empty() and calls.size() < MOST_CALLS:
			calls.append(place.merged({"function": trace.get_frame_function(level), "level": level}))
	return calls


## Returns a line as an editor shows it, or nothing if it is not one of the game's.
func place_of(path: String, line: int) -> Dictionary:
	var file := path.trim_prefix("res://")
	if _embedded.has(file):
		return {"file": _embedded[file].file, "line": line + int(_embedded[file].line) - 1}
	return {} if file == path or file.begins_with(".playhead/") else {"file": file, "line": line}


static func stack_of(calls: Array[Dictionary]) -> Array:
	return calls.map(func(each: Dictionary) -> String: return "%s (%s:%d)" % [each.function, each.file, each.line])


static func backtrace(has_variables: bool) -> ScriptBacktrace:
	return _of_gdscript(Engine.capture_script_backtraces(has_variables))


static func locals_in(trace: ScriptBacktrace, level: int) -> Dictionary:
	var locals := {}
	for i in trace.get_local_variable_count(level):
		if not trace.get_local_variable_name(level, i).begins_with("__leaving_"):
			locals[trace.get_local_variable_name(level, i)] = trace.get_local_variable_value(level, i)
	return locals


## Returns the innermost of the game's calls, with its variables, or null.
func here(reason: String) -> Variant:
	var trace := backtrace(true)
	var calls := calls_in(trace)
	if calls.is_empty():
		return null
	var level: int = calls[0].level
	var members := {}
	for i in trace.get_member_variable_count(level):
		members[trace.get_member_variable_name(level, i)] = trace.get_member_variable_value(level, i)
	return {
		"file": calls[0].file, "line": calls[0].line, "stack": stack_of(calls), "reason": reason,
		"locals": PlayheadValues.of_each(locals_in(trace, level), 1), "upvalues": PlayheadValues.of_each(members, 0),
	}


static func _of_gdscript(traces: Array[ScriptBacktrace]) -> ScriptBacktrace:
	for trace in traces:
		if trace.get_language_name() == "GDScript":
			return trace
	return ScriptBacktrace.new()


func _is_knock_on(failure: Dictionary) -> bool:
	return _knock_on.search(failure.message) != null


func _say(line: String) -> void:
	if _lines.size() < MOST_LINES:
		_lines.append(_without_ids(line))
	elif _lines.size() == MOST_LINES:
		_lines.append("(more lines were printed, and are left out)")


func _without_ids(text: String) -> String:
	return _object_id.sub(PlayheadValues.plain(text), "", true)


func _log_message(message: String, _is_error: bool) -> void:
	for line in message.trim_suffix("\n").split("\n"):
		_say(line)


func _log_error(
	function: String, file: String, line: int, code: String, rationale: String, _notifies: bool, type: int, traces: Array[ScriptBacktrace]
) -> void:
	var message := _without_ids(rationale if rationale != "" else code)
	var calls := calls_in(_of_gdscript(traces))
	var is_unbuilt := message.begins_with("Parse Error") or message.begins_with("Compile Error")
	var place := place_of(file, line) if is_unbuilt or calls.is_empty() else {"file": calls[0].file, "line": calls[0].line}
	var is_fault := type == ERROR_TYPE_SCRIPT or function == "push_error"
	last_error = message
	if is_catching and type != ERROR_TYPE_WARNING:
		caught.append(place.merged({"message": message, "is_fault": is_fault}))
	elif is_fault and place.is_empty() and file.begins_with("res://.playhead/"):
		PlayheadBridge.current.link.send({"broken": "Playhead's own %s:%d failed in this Godot: %s" % [file.get_file(), line, message]})
	elif is_fault:
		var had_failed := has_failed
		fail(place.merged({"message": message, "stack": stack_of(calls), "unbuilt": is_unbuilt}))
		if has_failed and not had_failed:
			position = null if is_unbuilt else here("error")
	elif not _take_loading_error(message, type):
		var where := "" if place.is_empty() else "%s:%d: " % [place.file, place.line]
		_say(("WARNING: " if type == ERROR_TYPE_WARNING else "ERROR: ") + where + message)


## Treats a scene or a resource that does not load as a script that does not compile.
func _take_loading_error(message: String, type: int) -> bool:
	if type != ERROR_TYPE_ERROR:
		return false
	var found := _bad_resource.search(message)
	if found:
		var place := place_of(found.get_string("file"), found.get_string("line").to_int())
		fail(place.merged({"message": found.get_string("what"), "unbuilt": true}))
		return true
	if message.begins_with("Failed loading scene") and PlayheadBridge.current.batch.is_boot:
		fail({"message": message, "unbuilt": true})
		PlayheadBridge.current.stop_for_good()
	return false
