class_name PlayheadLine
## What the statements of an inspected game call. Each passes its number, and its object if it may.

## The PlayheadProbe, while one is looking.
static var probe: RefCounted
## Set while a user's expression runs, whose calls are not the game's.
static var is_muted := false


## Ends a return statement when its function does.
class PlayheadLeaving:
	extends RefCounted
	var site: int

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			PlayheadLine.end(site, null)


static func enter(function: int) -> void:
	if probe and not is_muted:
		probe.enter(function)


## Is for a statement whose end is not told.
static func visit(site: int, object: Object) -> void:
	if probe and not is_muted:
		probe.begin(site, object, false)


## Returns false, so that it can stand before a condition.
static func begin(site: int, object: Object) -> bool:
	if probe and not is_muted:
		probe.begin(site, object, true)
	return false


static func end(site: int, object: Object) -> void:
	if probe and not is_muted:
		probe.end(site, object)


static func test(site: int, object: Object, condition: Variant) -> Variant:
	end(site, object)
	return condition


static func leave(site: int, object: Object) -> PlayheadLeaving:
	if probe == null or is_muted:
		return null
	probe.begin(site, object, true)
	var leaving := PlayheadLeaving.new()
	leaving.site = site
	return leaving
