extends Area2D

@export var speed := 360.0


func _physics_process(delta: float) -> void:
	var direction := Input.get_axis("move_left", "move_right")
	position.x = clampf(position.x + direction * speed * delta, 30, 450)
