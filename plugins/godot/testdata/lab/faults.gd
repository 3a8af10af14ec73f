extends Node
## Goes wrong in the way that an edit asks for.

var fault := ""
var frames := 0
var answer := ""


func _process(_delta: float) -> void:
	frames += 1
	match fault:
		"index":
			_take(7)
		"push":
			push_error("out of mana")
		"loop":
			while fault == "loop":
				pass
		"crash":
			OS.crash("on purpose")
		"quit":
			get_tree().quit()


func _take(index: int) -> int:
	var items: Array[int] = [1]
	return items[index]


func fetch(url: String, to_file := "") -> void:
	var sender := HTTPRequest.new()
	add_child(sender)
	sender.download_file = to_file
	sender.request(url, ["Accept-Encoding: gzip"], HTTPClient.METHOD_POST, "ping")
	var outcome: Array = await sender.request_completed
	answer = (outcome[3] as PackedByteArray).get_string_from_utf8() if outcome[0] == OK else "result %d" % outcome[0]
