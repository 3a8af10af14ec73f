extends Node2D
## Has all that depends on drawing: notifiers in 2D and 3D, particles, a shader's time, and the renderer's signal.

var events := []
var drawn := 0

var _flat := VisibleOnScreenNotifier2D.new()
var _deep := VisibleOnScreenNotifier3D.new()


func _ready() -> void:
	var carrier := Node2D.new()
	carrier.name = "Carrier"
	add_child(carrier)
	carrier.add_child(_flat)
	add_child(Camera3D.new())
	add_child(_deep)
	for notifier: Node in [_flat, _deep]:
		notifier.connect("screen_entered", _note.bind(notifier.get_class() + " in"))
		notifier.connect("screen_exited", _note.bind(notifier.get_class() + " out"))
	var sparks := GPUParticles2D.new()
	var scatter := ParticleProcessMaterial.new()
	scatter.spread = 180
	scatter.initial_velocity_max = 80
	sparks.process_material = scatter
	sparks.amount = 40
	sparks.position = Vector2(80, 60)
	add_child(sparks)
	var glow := ColorRect.new()
	var paint := ShaderMaterial.new()
	paint.shader = Shader.new()
	paint.shader.code = "shader_type canvas_item; void fragment() { COLOR = vec4(fract(TIME), 0.0, 1.0, 1.0); }"
	glow.name = "Glow"
	glow.material = paint
	glow.size = Vector2(20, 20)
	add_child(glow)
	RenderingServer.frame_post_draw.connect(func() -> void: drawn += 1)


func _process(_delta: float) -> void:
	var frame := Engine.get_process_frames()
	($Carrier as Node2D).position = Vector2(frame * 5 - 50, 60)
	_deep.position = Vector3(frame * 0.5 - 12, 0, -5)


func _note(what: String) -> void:
	events.append("%s %d" % [what, Engine.get_process_frames()])
