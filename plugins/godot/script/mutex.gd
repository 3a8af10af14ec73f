class_name PlayheadMutex
extends RefCounted
## Stands in for Mutex, among threads that take turns.

var _holder: PlayheadThread
var _depth := 0


func lock() -> void:
	if _depth > 0 and _holder != PlayheadThread.current:
		PlayheadThread.wait_until(func() -> bool: return _depth == 0)
	_holder = PlayheadThread.current
	_depth += 1


func try_lock() -> bool:
	PlayheadThread.offer_turn()
	var is_free := _depth == 0 or _holder == PlayheadThread.current
	if is_free:
		lock()
	return is_free


func unlock() -> void:
	_depth = maxi(_depth - 1, 0)
	PlayheadThread.offer_turn()
