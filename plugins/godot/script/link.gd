class_name PlayheadLink
extends RefCounted
## The socket to Playhead. Every read blocks, which is what holds the game still.

const NEWLINE := 10

var _socket := StreamPeerTCP.new()
var _unread := PackedByteArray()


func _init() -> void:
	_socket.connect_to_host("127.0.0.1", OS.get_environment("PLAYHEAD_PORT").to_int())
	while _socket.poll() == OK and _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(50)
	_socket.set_no_delay(true)
	_socket.put_data((OS.get_environment("PLAYHEAD_SECRET") + "\n").to_utf8_buffer())


func send(message: Dictionary, data := PackedByteArray()) -> void:
	if not data.is_empty():
		message.bytes = data.size()
	_socket.put_data((JSON.stringify(message, "", false, true) + "\n").to_utf8_buffer())
	_socket.put_data(data)


## Returns the next message, with the bytes that follow it as "data".
func receive() -> Dictionary:
	while not _unread.has(NEWLINE):
		_read_more()
	var message: Dictionary = JSON.parse_string(_take(_unread.find(NEWLINE) + 1).get_string_from_utf8())
	if message.has("bytes"):
		message.data = _take(int(message.bytes))
	return message


func ask(question: Dictionary) -> Dictionary:
	send(question)
	return receive()


func _take(size: int) -> PackedByteArray:
	while _unread.size() < size:
		_read_more()
	var taken := _unread.slice(0, size)
	_unread = _unread.slice(size)
	return taken


func _read_more() -> void:
	var outcome := _socket.get_data(maxi(_socket.get_available_bytes(), 1))
	if outcome[0] != OK:
		OS.kill(OS.get_process_id())
	_unread.append_array(outcome[1])
