class_name PlayheadSemaphore
extends RefCounted
## Stands in for Semaphore, among threads that take turns.

var _count := 0


func post(count := 1) -> void:
	_count += count


func wait() -> void:
	PlayheadThread.wait_until(func() -> bool: return _count > 0)
	_count -= 1


func try_wait() -> bool:
	PlayheadThread.offer_turn()
	if _count == 0:
		return false
	_count -= 1
	return true
