class_name PlayheadLoop
extends SceneTree
## The main loop of a private copy. It is made before any autoload, and adds no node to the tree.

var _playhead := PlayheadBridge.new(self)


func _notification(what: int) -> void:
	if what == NOTIFICATION_CRASH:
		_playhead.report_crash()
