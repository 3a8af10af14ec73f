extends Area2D

signal fell

var speed := randf_range(110, 150)


func _physics_process(delta: float) -> void:
	position.y += speed * delta


func _on_screen_exited() -> void:
	fell.emit()
	queue_free()
