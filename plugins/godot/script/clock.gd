class_name PlayheadClock
## Stands in for every clock and meter that a script can read.

const FPS := 60
## A script that keeps asking in one frame is waiting for time to pass, so after a while it does.
const FREE_LOOKS := 200
const USEC_PER_LOOK := 10
const MEMORY := 64 << 20

## How many frames have ended. Godot counts one a little later than the bridge ends it.
static var frames: int:
	get:
		return maxi(Engine.get_process_frames(), _ended)
## Set while a user's expression runs, whose looks must not count.
static var is_watched := false

static var _ended := 0
static var _date := 0
static var _slept := 0
static var _looks := 0
static var _looked_in := 0


static func start(date: int) -> void:
	_date = date


static func end_frame() -> void:
	_ended = Engine.get_process_frames() + 1


## Returns the microseconds since the boot. Like a real start, that takes some.
static func now() -> int:
	return 500_000 + int(frames * 1_000_000.0 / FPS) + _slept


static func get_ticks_usec() -> int:
	if not is_watched:
		_looks = _looks + 1 if _looked_in == frames else 0
		_looked_in = frames
		if _looks > FREE_LOOKS:
			_slept += USEC_PER_LOOK
	return now()


static func get_ticks_msec() -> int:
	return int(get_ticks_usec() / 1000.0)


static func delay_usec(usec: int) -> void:
	if PlayheadThread.current == null:
		_slept += usec
		PlayheadThread.give_turns()
	else:
		var due := now() + usec
		PlayheadThread.wait_until(func() -> bool: return now() >= due)


static func delay_msec(msec: int) -> void:
	delay_usec(msec * 1000)


static func get_unix_time_from_system() -> float:
	return _date + get_ticks_usec() / 1e6


static func get_time_zone_from_system() -> Dictionary:
	return {"bias": 0, "name": "UTC"}


static func get_datetime_dict_from_system(_is_utc := false) -> Dictionary:
	return Time.get_datetime_dict_from_unix_time(_seconds()).merged({"dst": false})


static func get_date_dict_from_system(_is_utc := false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(_seconds()).merged({"dst": false})


static func get_time_dict_from_system(_is_utc := false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(_seconds())


static func get_datetime_string_from_system(_is_utc := false, uses_space := false) -> String:
	return Time.get_datetime_string_from_unix_time(_seconds(), uses_space)


static func get_date_string_from_system(_is_utc := false) -> String:
	return Time.get_date_string_from_unix_time(_seconds())


static func get_time_string_from_system(_is_utc := false) -> String:
	return Time.get_time_string_from_unix_time(_seconds())


static func get_frames_per_second() -> float:
	return FPS


static func get_frames_drawn() -> int:
	return frames


static func get_monitor(monitor: Performance.Monitor) -> float:
	match monitor:
		Performance.TIME_FPS:
			return FPS
		Performance.TIME_PROCESS, Performance.TIME_PHYSICS_PROCESS:
			return 0.001
		Performance.MEMORY_STATIC, Performance.MEMORY_STATIC_MAX:
			return MEMORY
		Performance.OBJECT_NODE_COUNT, Performance.OBJECT_ORPHAN_NODE_COUNT:
			return Performance.get_monitor(monitor)
	var is_of_physics := monitor >= Performance.PHYSICS_2D_ACTIVE_OBJECTS and monitor <= Performance.PHYSICS_3D_ISLAND_COUNT
	return Performance.get_monitor(monitor) if is_of_physics else 0.0


static func get_static_memory_usage() -> int:
	return MEMORY


static func get_static_memory_peak_usage() -> int:
	return MEMORY


static func get_time_since_last_mix() -> float:
	return 0.0


static func get_time_to_next_mix() -> float:
	return 0.0


static func get_rendering_info(_info: int) -> int:
	return 0


static func viewport_get_render_info(_viewport: RID, _type: int, _info: int) -> int:
	return 0


static func get_frame_setup_time_cpu() -> float:
	return 0.0


static func viewport_get_measured_render_time_cpu(_viewport: RID) -> float:
	return 1.0


static func viewport_get_measured_render_time_gpu(_viewport: RID) -> float:
	return 1.0


static func _seconds() -> int:
	return int(get_unix_time_from_system())
