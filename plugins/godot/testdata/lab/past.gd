extends Node2D
## Has each kind of statement, and each kind of writer.

enum Mood { CALM, WILD }

var total := 0
var bag := {"coins": 0}
var mood := Mood.CALM
var health := 3:
	set(value):
		health = clampi(value, 0, 9)
	get: return health


func _ready() -> void:
	create_tween().tween_property($Tweened, "position:x", 100.0, 1.0)
	await get_tree().create_timer(0.1).timeout
	health -= 1


func _process(_delta: float) -> void:
	total = doubled(
		Engine.get_process_frames()  # a comment
	)
	if total == 10: bag.coins += 5
	elif total == 12 and \
			mood == Mood.CALM:
		mood = Mood.WILD
	else:
		pass
	match total:
		14, 16:
			[1, 2].map(func(coin: int) -> void:
				Tally.count += coin
			)
		var other when other < 0: print("never")
	for i: int in 2:
		while i > 5: break


static func doubled(number: int) -> int:
	var twice := number * 2
	return absi(twice)
