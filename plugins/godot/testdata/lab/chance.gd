extends Node
## Reads everything that differs between two runs of Godot.

var seen := []
var ended_at := -1
var worked := []
var saves := 0

var _thread := Thread.new()
var _mutex := Mutex.new()
var _jobs := Semaphore.new()
var _speaker := AudioStreamPlayer.new()


func _ready() -> void:
	randomize()
	var dice := RandomNumberGenerator.new()
	seen.append_array([randi(), dice.randi()])
	dice.randomize()
	seen.append_array([dice.randi(), Time.get_unix_time_from_system(), Time.get_datetime_string_from_system()])
	var began := Time.get_ticks_msec()
	while Time.get_ticks_msec() < began + 5:
		pass
	saves = int(FileAccess.file_exists("user://save")) + int(FileAccess.file_exists("res://save"))
	FileAccess.open("user://save", FileAccess.WRITE).store_8(1)
	FileAccess.open("res://save", FileAccess.WRITE).store_8(1)
	_thread.start(_work)
	_play_half_a_second()
	ResourceLoader.load_threaded_request("res://past.tscn")
	seen.append(ResourceLoader.load_threaded_get_status("res://past.tscn"))


func _process(_delta: float) -> void:
	if Engine.get_process_frames() % 10 == 0:
		seen.append([Time.get_ticks_usec(), Engine.get_frames_per_second(), worked.size(), _speaker.get_playback_position()])
		_jobs.post()
		WorkerThreadPool.add_task(_note)


func _work() -> void:
	while true:
		_jobs.wait()
		OS.delay_msec(30)
		_note()


func _note() -> void:
	_mutex.lock()
	worked.append([Engine.get_process_frames(), randi()])
	_mutex.unlock()


func _play_half_a_second() -> void:
	var wave := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(wave.mix_rate >> 1)
	wave.data = silence
	_speaker.stream = wave
	_speaker.finished.connect(func() -> void: ended_at = Engine.get_process_frames())
	add_child(_speaker)
	_speaker.play()
