class_name PlayheadWeb
## Stands in for the requests of an HTTPRequest. One is sent only when its frame is first played, and its
## answer comes in the next frame. Playhead makes the request, and keeps the answer for replays.

const METHODS: Array[String] = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "TRACE", "CONNECT", "PATCH"]

static var _counts := {}


static func request(sender: Variant, first: Variant, ...rest: Array) -> Error:
	if sender is not HTTPRequest:
		return sender.callv(&"request", [first] + rest)
	if rest.size() > 2:
		rest[2] = rest[2].to_utf8_buffer()
	return _send.callv([sender, first] + rest)


static func request_raw(sender: Variant, first: Variant, ...rest: Array) -> Error:
	return _send.callv([sender, first] + rest) if sender is HTTPRequest else sender.callv(&"request_raw", [first] + rest)


static func _send(sender: HTTPRequest, url: String, headers := PackedStringArray(), method := 0, body := PackedByteArray()) -> Error:
	if not sender.is_inside_tree():
		return ERR_UNCONFIGURED
	var bridge := PlayheadBridge.current
	var key := "%s %s %s" % [METHODS[method], url, body.hex_encode().md5_text()]
	_counts[key] = _counts.get(key, 0) + 1
	var reply := bridge.link.ask({
		"tell": "request", "key": "%s #%d" % [key, _counts[key]], "first": bridge.batch.is_first, "method": METHODS[method],
		"url": PlayheadValues.plain(url), "headers": headers, "body": Marshalls.raw_to_base64(body) if body else "",
	})
	var content := Marshalls.base64_to_raw(reply.body) if reply.get("body") else PackedByteArray()
	var result := HTTPRequest.RESULT_SUCCESS if reply.status > 0 else HTTPRequest.RESULT_CANT_CONNECT
	if sender.download_file != "" and reply.status > 0:
		var file := FileAccess.open(sender.download_file, FileAccess.WRITE)
		if file:
			file.store_buffer(content)
		else:
			result = HTTPRequest.RESULT_DOWNLOAD_FILE_CANT_OPEN
		content.clear()
	var arguments := [&"request_completed", result, int(reply.status), PackedStringArray(reply.get("headers", [])), content]
	bridge.tree.create_timer(1.5 / PlayheadClock.FPS, true, false, true).timeout.connect(sender.emit_signal.bindv(arguments))
	return OK
