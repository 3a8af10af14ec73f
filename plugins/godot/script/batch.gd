class_name PlayheadBatch
extends RefCounted
## The frames of one message, and what it asks after each. The boot is a batch whose one frame is not counted.

const PILOT_DEPTH := 3

var frames := 0
var answer := {}
var is_boot: bool
## Whether these frames have never been played.
var is_first: bool
## The real time at which it stops, in milliseconds.
var deadline: int
## Before the frame that Godot gives this number, the input stays as it is and nothing is asked.
var quiet_until := 0

var _bridge: PlayheadBridge
var _message: Dictionary
var _spans: Array
var _span := -1
var _span_end := 0
var _held := {}
var _digest_at: Array
var _is_observed: bool
## Godot's number for the last frame that was counted.
var _counted := 0
var _told := {}


func _init(bridge: PlayheadBridge, message: Dictionary) -> void:
	_bridge = bridge
	_message = message
	is_boot = message.do == "boot"
	is_first = message.get("first", message.do == "edit")
	_spans = message.get("spans", [])
	_digest_at = message.get("digest_at", []).map(func(frame: float) -> int: return int(frame))
	deadline = Time.get_ticks_msec() + int(message.get("ms", 1 << 30))
	_is_observed = message.has("until") or message.has("each_frame") or message.has("pilot") or message.has("probe")


## Gives the game the next frame's input. It returns false if there is no such frame.
func begin_frame() -> bool:
	if frames == _span_end:
		if _span + 1 == _spans.size():
			return false
		_span += 1
		_span_end += int(_spans[_span].frames)
		if not _message.has("pilot"):
			_held = _spans[_span].input
	var refusal := _ask_pilot() if _message.has("pilot") else ""
	if refusal == "":
		refusal = _bridge.input.hold(_held)
	if refusal != "":
		answer.refuse = refusal
		return false
	frames += 1
	_counted = PlayheadClock.frames
	if not _is_observed and PlayheadInput.is_steady(_held):
		quiet_until = _counted - frames + (_span_end if _digest_at.is_empty() else mini(_span_end, _digest_at[0]))
	return true


## Returns true if another frame has been begun.
func end_frame() -> bool:
	var must_stop := _bridge.has_quit or _bridge.journal.has_failed
	if Engine.get_process_frames() < quiet_until and not must_stop and Time.get_ticks_msec() < deadline:
		return true
	_count_quiet_frames()
	if not _digest_at.is_empty() and _digest_at[0] == frames:
		answer.get_or_add("digests", []).append({"frame": _digest_at.pop_front(), "sum": PlayheadDigest.of(_bridge.tree)})
	if _message.has("each_frame"):
		_sample()
	must_stop = _judge() or must_stop or frames > 0 and Time.get_ticks_msec() >= deadline
	if not must_stop and begin_frame():
		return true
	_conclude()
	return false


## Finds out what is asked of the last frame, for one that does not reach its end.
func observe() -> void:
	_count_quiet_frames()
	_judge()
	_conclude()


func _count_quiet_frames() -> void:
	if frames > 0:
		frames += mini(Engine.get_process_frames(), maxi(quiet_until, _counted)) - _counted
	_counted = Engine.get_process_frames()


func _conclude() -> void:
	if _message.has("watch") and not _message.has("each_frame"):
		_sample()
	if is_boot or _message.has("digest"):
		answer.digest = PlayheadDigest.of(_bridge.tree)
	answer.merge(_bridge.scope.complaint)


func _sample() -> void:
	var values := _bridge.scope.values(_message.get("watch", []), 1)
	var samples: Array = answer.get_or_add("samples", [])
	if samples.is_empty() or samples[-1].values != values:
		samples.append({"frame": frames, "values": values})


## Returns true if one of the conditions stops the batch.
func _judge() -> bool:
	if not _message.has("until"):
		return false
	answer.until = _bridge.scope.values(_message.until, 0)
	for value: Dictionary in answer.until:
		if value.get("holds", not _message.has("lenient")):
			return true
	return false


## Returns why the pilot gave no input, or nothing.
func _ask_pilot() -> String:
	var value: Dictionary = _bridge.scope.values([_message.pilot], PILOT_DEPTH)[0]
	if value == _told:
		return ""
	_told = value
	var reply := _bridge.link.ask(value.merged({"tell": "pilot", "frame": frames + 1}))
	_held = reply.get("input", {})
	return "the pilot gave no input" if reply.has("stop") else ""
