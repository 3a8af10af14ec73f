class_name PlayheadKeys
## Makes the events of a keyboard with the US layout. A key is an int, as a game may have a class named Key.

## The codes of the web whose keys Godot names otherwise.
const NAMED: Dictionary[String, int] = {
	"ArrowLeft": KEY_LEFT, "ArrowRight": KEY_RIGHT, "ArrowUp": KEY_UP, "ArrowDown": KEY_DOWN, "Quote": KEY_APOSTROPHE,
	"Backquote": KEY_QUOTELEFT, "Backslash": KEY_BACKSLASH, "ShiftLeft": KEY_SHIFT, "ShiftRight": KEY_SHIFT,
	"ControlLeft": KEY_CTRL, "ControlRight": KEY_CTRL, "AltLeft": KEY_ALT, "AltRight": KEY_ALT, "MetaLeft": KEY_META, "MetaRight": KEY_META,
	"NumpadDecimal": KEY_KP_PERIOD,
}
const TYPED: Dictionary[String, int] = {"\n": KEY_ENTER, "\t": KEY_TAB, "\b": KEY_BACKSPACE}


static func of_code(code: String) -> InputEventKey:
	var known_as := code.trim_prefix("Key").trim_prefix("Digit").replace("Numpad", "Kp ")
	var event := of_key(NAMED[code] if NAMED.has(code) else OS.find_keycode_from_string(known_as))
	if not code.begins_with("Arrow") and not code.begins_with("Bracket"):
		event.location = KEY_LOCATION_LEFT if code.ends_with("Left") else KEY_LOCATION_RIGHT if code.ends_with("Right") else KEY_LOCATION_UNSPECIFIED
	return event


static func of_key(key: int) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.key_label = key
	if key >= KEY_SPACE and key <= KEY_ASCIITILDE:
		event.unicode = char(key).to_lower().unicode_at(0)
	return event


static func of_letter(letter: String) -> InputEventKey:
	if TYPED.has(letter):
		return of_key(TYPED[letter])
	var point := letter.unicode_at(0)
	var event := of_key(letter.to_upper().unicode_at(0) if point <= KEY_ASCIITILDE else KEY_UNKNOWN)
	event.unicode = point
	event.shift_pressed = letter != letter.to_lower()
	return event
