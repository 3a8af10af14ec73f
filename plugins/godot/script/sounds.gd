class_name PlayheadSounds
extends RefCounted
## Ends sounds by the game's time. Godot's mixer follows the wall clock, so it is held still.

## A playback that has ended is freed only by the mixer, which is let run after this many.
const PLAYBACKS_PER_SWEEP := 400
## Where a player keeps its sound while it is outside the tree.
const KEPT := &"_playhead_sound"

## Has what each player is playing, or null.
static var _playing: Dictionary[Node, PlayheadSound] = {}

## Every player is asked in every frame, which is several times quicker when its class is known.
var _plain: Array[AudioStreamPlayer] = []
var _flat: Array[AudioStreamPlayer2D] = []
var _deep: Array[AudioStreamPlayer3D] = []
var _unswept := 0


class PlayheadSound:
	extends RefCounted
	var playback: AudioStreamPlayback
	## Set for a stream of several parts, whose end is known only by playing it.
	var is_mixed := false
	var frames := 0
	var seconds := 0.0


func _init() -> void:
	AudioServer.lock()


## Is called in place of get_playback_position.
static func position_of(player: Variant) -> float:
	var start: float = player.get_playback_position()
	var sound: PlayheadSound = _playing.get(player) if player is Node else null
	if sound == null or sound.is_mixed or not player.has_stream_playback() or sound.playback != player.get_stream_playback():
		return start
	var length: float = player.stream.get_length()
	return fmod(start + sound.seconds, length) if _loops(player) and length > 0 else start + sound.seconds


static func _loops(player: Node) -> bool:
	var stream: AudioStream = player.stream
	if stream is AudioStreamWAV:
		return stream.loop_mode != AudioStreamWAV.LOOP_DISABLED
	var overridden: Variant = player.get("parameters/looping")
	return stream.loop if overridden == null else overridden


func add(player: Node) -> void:
	_playing[player] = player.get_meta(KEPT) if player.has_meta(KEPT) else null
	_list_of(player).append(player)
	player.tree_exiting.connect(_remove.bind(player), CONNECT_ONE_SHOT)


func advance() -> void:
	var busy := []
	for player in _plain:
		if player.has_stream_playback():
			busy.append(player)
	for player in _flat:
		if player.has_stream_playback():
			busy.append(player)
	for player in _deep:
		if player.has_stream_playback():
			busy.append(player)
	for player: Variant in busy:
		if is_instance_valid(player) and _playing.has(player) and player.has_stream_playback():
			_advance(player)
	if _unswept >= PLAYBACKS_PER_SWEEP:
		_sweep(busy)


func _list_of(player: Node) -> Array:
	if player is AudioStreamPlayer:
		return _plain
	return _flat as Array if player is AudioStreamPlayer2D else _deep as Array


func _remove(player: Node) -> void:
	_list_of(player).erase(player)
	if _playing[player] and player.has_stream_playback() and not player.is_queued_for_deletion():
		player.set_meta(KEPT, _playing[player])
	_playing.erase(player)


func _advance(player: Node) -> void:
	var sound := _playing[player]
	if sound == null or sound.playback != player.get_stream_playback():
		sound = _begin(player)
	if player.stream_paused or not player.can_process():
		return
	sound.frames += 1
	sound.seconds += player.pitch_scale / PlayheadClock.FPS
	if _has_ended(player, sound):
		player.stop()
		player.finished.emit()


func _begin(player: Node) -> PlayheadSound:
	var stream: AudioStream = player.stream
	var sound := PlayheadSound.new()
	sound.playback = player.get_stream_playback()
	sound.is_mixed = not (stream is AudioStreamWAV or stream.is_class("AudioStreamOggVorbis") or stream.is_class("AudioStreamMP3"))
	_playing[player] = sound
	_unswept += 1
	var is_file := stream.resource_path.begins_with("res://") and not stream.resource_path.contains("::")
	PlayheadBridge.current.journal.note("sounds", stream.resource_path.trim_prefix("res://") if is_file else PlayheadValues.path_of(player))
	return sound


func _has_ended(player: Node, sound: PlayheadSound) -> bool:
	if not sound.is_mixed:
		return not _loops(player) and player.get_playback_position() + sound.seconds >= player.stream.get_length()
	# A player with a position starts its playback only at the next tick of physics.
	if sound.playback.is_playing():
		sound.playback.mix_audio(player.pitch_scale, roundi(AudioServer.get_mix_rate() / PlayheadClock.FPS))
	return sound.frames > 2 and not sound.playback.is_playing()


## Lets the mixer run once, at a speed at which no plain sound moves.
func _sweep(busy: Array) -> void:
	for player: Variant in busy:
		if is_instance_valid(player) and _playing.get(player) and _playing[player].is_mixed:
			return
	_unswept = 0
	var speed := AudioServer.playback_speed_scale
	AudioServer.playback_speed_scale = 1e-12
	AudioServer.unlock()
	OS.delay_msec(2)
	AudioServer.lock()
	AudioServer.playback_speed_scale = speed
