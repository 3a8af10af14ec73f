class_name PlayheadThread
extends RefCounted
## Stands in for Thread. Each is a real one, but only one runs at a time: they take turns, in a fixed order,
## once a frame and whenever the main thread waits.

enum Priority { PRIORITY_LOW, PRIORITY_NORMAL, PRIORITY_HIGH }

const PRIORITY_LOW := Priority.PRIORITY_LOW
const PRIORITY_NORMAL := Priority.PRIORITY_NORMAL
const PRIORITY_HIGH := Priority.PRIORITY_HIGH
## How often a thread may unlock or poll in one turn, so that one which never waits still lets frames pass.
const CHANCES_PER_TURN := 2000

static var running: Array[PlayheadThread] = []
## The thread whose turn it is, or null for the main one.
static var current: PlayheadThread

static var _turn_ended := Semaphore.new()
static var _chances := 0
static var _started := 0

var _real := Thread.new()
var _turn := Semaphore.new()
var _is_ready := Callable()
var _is_alive := false
var _id := ""
var _work: Callable
var _result: Variant


static func is_main_thread() -> bool:
	return current == null


static func set_thread_safety_checks_enabled(is_enabled: bool) -> void:
	Thread.set_thread_safety_checks_enabled(is_enabled)


## Is for the main thread. It returns false if no other could go on.
static func give_turns() -> bool:
	var has_run := false
	for thread: PlayheadThread in running.duplicate():
		if thread._is_alive and (thread._is_ready.is_null() or thread._is_ready.call()):
			has_run = true
			current = thread
			_chances = 0
			thread._take_turn()
	if has_run and PlayheadBridge.current.probe:
		PlayheadBridge.current.probe.blame_engine("a thread")
	return has_run


static func wait_until(is_ready: Callable) -> void:
	while not is_ready.call():
		if current != null:
			current._end_turn(is_ready)
		elif not give_turns():
			PlayheadClock.delay_msec(1)


## Marks a spot where a thread may be going round until another does something.
static func offer_turn() -> void:
	_chances += 1
	if _chances >= CHANCES_PER_TURN:
		_chances = 0
		if current != null:
			current._end_turn(Callable())
		else:
			give_turns()


func start(callable: Callable, _priority := PRIORITY_NORMAL) -> Error:
	if _id != "":
		return ERR_ALREADY_IN_USE
	_started += 1
	_id = str(_started + 1)
	_work = callable
	_is_alive = true
	_is_ready = Callable()
	running.append(self)
	return OK


func wait_to_finish() -> Variant:
	wait_until(func() -> bool: return not _is_alive)
	_id = ""
	return _result


func is_alive() -> bool:
	offer_turn()
	return _is_alive


func is_started() -> bool:
	return _id != ""


func get_id() -> String:
	return _id


func _take_turn() -> void:
	if _real.is_started():
		_turn.post()
	else:
		_real.start(_run)
	while not _turn_ended.try_wait():
		RenderingServer.force_sync()  # The thread may be waiting for an answer from the renderer.
		OS.delay_usec(20)
	current = null
	if not _is_alive:
		_real.wait_to_finish()
		running.erase(self)


func _run() -> void:
	_result = _call()
	_work = Callable()
	_is_alive = false
	_turn_ended.post()


## A call that fails ends the function that made it, which must not be _run.
func _call() -> Variant:
	return _work.call() if _work.is_valid() else null


func _end_turn(is_ready: Callable) -> void:
	_is_ready = is_ready
	_turn_ended.post()
	_turn.wait()
