extends Node2D
## Catch ten comets before three have fallen past.

const COMET := preload("res://comet.tscn")
const GOAL := 10

var score := 0
var lives := 3


func _ready() -> void:
	%Start.grab_focus()


func _on_start_pressed() -> void:
	score = 0
	lives = 3
	%Start.hide()
	%Message.hide()
	$Spawner.start()
	_show_score()


func _on_spawner_timeout() -> void:
	var comet: Area2D = COMET.instantiate()
	comet.position = Vector2(randf_range(30, 450), -20)
	comet.fell.connect(_on_comet_fell)
	$Comets.add_child(comet, true)


func _on_player_area_entered(comet: Area2D) -> void:
	comet.queue_free()
	score += 1
	_show_score()
	create_tween().tween_property($Player, "scale", Vector2.ONE, 0.2).from(Vector2(1.3, 0.7))
	if score == GOAL:
		_end("You win!")


func _on_comet_fell() -> void:
	lives -= 1
	_show_score()
	if lives == 0:
		_end("Game over")


func _show_score() -> void:
	%Score.text = "Caught %d    Lives %d" % [score, lives]


func _end(message: String) -> void:
	$Spawner.stop()
	for comet in $Comets.get_children():
		comet.queue_free()
	%Message.text = message
	%Message.show()
	%Start.show()
