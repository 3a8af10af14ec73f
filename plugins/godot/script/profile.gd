class_name PlayheadProfile
extends RefCounted
## Times statements on this machine. Its clock stands still while it does its own work.

const FRAME_USEC := 1e6 / PlayheadClock.FPS

var _sites: Array
var _functions: Array
var _function_of := PackedInt32Array()
var _runs := PackedInt64Array()
var _costs := PackedInt64Array()
var _calls := PackedInt64Array()
var _totals := PackedInt64Array()
## How many statements of each function are open, so that one which calls itself counts once.
var _nesting := PackedInt32Array()
var _open := PackedInt32Array()
var _opened_at := PackedInt64Array()
## The time that statements have taken, and the real time at which the game last went on.
var _spent := 0
var _resumed := 0
var _frame_began := 0
var _frame_costs := []


func _init(sites: Array, functions: Array) -> void:
	_sites = sites
	_functions = functions
	_function_of = sites.map(func(site: Dictionary) -> int: return int(site.function))
	_runs.resize(sites.size())
	_costs.resize(sites.size())
	_calls.resize(functions.size())
	_totals.resize(functions.size())
	_nesting.resize(functions.size())


func enter(function: int) -> void:
	_calls[function] += 1


func begin(site: int, tells_end: bool) -> void:
	_charge()
	_runs[site] += 1
	if tells_end:
		_open.append(site)
		_opened_at.append(_spent)
		_nesting[_function_of[site]] += 1
	_resumed = Time.get_ticks_usec()


func end(site: int) -> void:
	_charge()
	var level := _open.rfind(site)
	if level >= 0:
		_close_down_to(level)
	_resumed = Time.get_ticks_usec()


func end_frame() -> void:
	_close_down_to(0)
	_frame_costs.append((_spent - _frame_began) / FRAME_USEC)
	_frame_began = _spent


func findings() -> Dictionary:
	var lines := []
	var own := PackedInt64Array()
	own.resize(_functions.size())
	for site in _sites.size():
		own[_function_of[site]] += _costs[site]
		lines.append({"file": _sites[site].file, "line": int(_sites[site].line), "runs": _runs[site], "cost": _costs[site] / FRAME_USEC})
	var functions := []
	for i in _functions.size():
		if _calls[i] > 0 or own[i] > 0:
			functions.append({
				"name": _functions[i].name, "file": _functions[i].file, "line": int(_functions[i].line),
				"calls": _calls[i], "self": own[i] / FRAME_USEC, "total": _totals[i] / FRAME_USEC,
			})
	return {"frame_costs": _frame_costs, "lines": lines, "functions": functions}


func _charge() -> void:
	if not _open.is_empty():
		var elapsed := Time.get_ticks_usec() - _resumed
		_costs[_open[-1]] += elapsed
		_spent += elapsed


func _close_down_to(level: int) -> void:
	for i in range(_open.size() - 1, level - 1, -1):
		var function := _function_of[_open[i]]
		_nesting[function] -= 1
		if _nesting[function] == 0:
			_totals[function] += _spent - _opened_at[i]
	_open.resize(level)
	_opened_at.resize(level)
