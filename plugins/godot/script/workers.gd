class_name PlayheadWorkers
## Stands in for WorkerThreadPool, and for loading on it. Each task is a thread that takes turns.

static var _tasks: Dictionary[int, PlayheadThread] = {}
static var _done: Dictionary[int, int] = {}
static var _last_id := 0


static func add_task(action: Callable, _is_urgent := false, _description := "") -> int:
	_last_id += 1
	_tasks[_last_id] = PlayheadThread.new()
	_tasks[_last_id].start(action)
	return _last_id


static func is_task_completed(id: int) -> bool:
	return _tasks.has(id) and not _tasks[id].is_alive()


static func wait_for_task_completion(id: int) -> Error:
	if not _tasks.has(id):
		return ERR_INVALID_PARAMETER
	_tasks[id].wait_to_finish()
	_tasks.erase(id)
	return OK


static func add_group_task(action: Callable, elements: int, _tasks_needed := -1, _is_urgent := false, _description := "") -> int:
	return add_task(_run_group.bind(_last_id + 1, action, elements))


static func is_group_task_completed(id: int) -> bool:
	return is_task_completed(id)


static func get_group_processed_element_count(id: int) -> int:
	return _done.get(id, 0)


static func wait_for_group_task_completion(id: int) -> void:
	wait_for_task_completion(id)
	_done.erase(id)


static func load_threaded_request(path: String, type := "", _uses_sub_threads := false, cache_mode := ResourceLoader.CACHE_MODE_REUSE) -> Error:
	var error := ResourceLoader.load_threaded_request(path, type, false, cache_mode)
	while error == OK and ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		OS.delay_usec(200)
	return error


static func _run_group(id: int, action: Callable, elements: int) -> void:
	for element in elements:
		action.call(element)
		_done[id] = element + 1
