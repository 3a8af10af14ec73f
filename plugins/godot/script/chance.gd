class_name PlayheadChance
## Stands in wherever Godot would seed from the clock.

## For a user's expressions, which must not use up the game's numbers.
static var spare := RandomNumberGenerator.new()

static var _seeds := RandomNumberGenerator.new()


static func start(first_seed: int) -> void:
	seed(first_seed)
	_seeds.seed = hash(first_seed)
	spare.seed = first_seed


static func reseed_all() -> void:
	seed(_seeds.randi())


static func reseed(target: Variant) -> void:
	if target is RandomNumberGenerator:
		target.seed = (spare if PlayheadClock.is_watched else _seeds).randi()
	else:
		target.randomize()


static func generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	reseed(made)
	return made


static func pick_spare(items: Array) -> Variant:
	return null if items.is_empty() else items[spare.randi() % items.size()]
