class_name PlayheadScope
extends RefCounted
## Runs a user's expressions and edits, in the current scene or in a paused function.

const MOST_COMPILED := 500
const VOID_CALL := "Trying to get a return value of a method that returns"

## The node that an expression last looked for in vain, in words.
static var _missing := ""

## The object and the variables of the function that is paused, if one is.
var paused_self: Object
var paused_locals := {}
## Holds "broken" once an expression has changed the game, for this run is then not the timeline's.
var complaint := {}

var _compiled := {}
var _checked := {}
## The lambdas and the awaits of an edit live only as long as it does.
var _edits: Array[RefCounted] = []


## Is what $Path and %Name become.
static func node(from: Object, here: Node, path: String) -> Node:
	var start: Node = from if from is Node and from.is_inside_tree() else here
	var found := start.get_node_or_null(path)
	if found == null and start != here:
		found = here.get_node_or_null(path)
	if found == null and path.begins_with("%"):
		found = _unique_anywhere(here, path)
	if found == null:
		_missing = path
	return found


static func _unique_anywhere(here: Node, path: String) -> Node:
	for candidate in here.find_children(path.get_slice("/", 0).substr(1), "", true, false):
		if candidate.unique_name_in_owner and candidate.owner:
			return candidate.owner.get_node_or_null(path)
	return null


static func scene() -> Node:
	var tree := PlayheadBridge.current.tree
	return tree.current_scene if is_instance_valid(tree.current_scene) else tree.root


func answer(expressions: Array, depth: int) -> Dictionary:
	forget_checks()
	return {"values": values(expressions, depth)}.merged(complaint)


## Has each expression checked for effects again. One that runs every frame is checked once a message.
func forget_checks() -> void:
	_checked.clear()


func values(expressions: Array, depth: int) -> Array:
	var all := []
	for expression: String in expressions:
		var outcome := evaluate(expression)
		if outcome.has("value"):
			var holds := true if outcome.value else false
			outcome = {"value": PlayheadValues.of(outcome.value, depth), "holds": holds}
		all.append(outcome)
	return all


## Returns "value" or "error".
func evaluate(expression: String) -> Dictionary:
	var code := _compile(expression, false)
	if code.has("error"):
		return code
	var is_checked: bool = code.may_change and not _checked.has(expression)
	var before := _fingerprint() if is_checked else 0
	PlayheadClock.is_watched = true
	var was_muted := PlayheadLine.is_muted
	PlayheadLine.is_muted = true
	var outcome := _call(code.runner)
	PlayheadClock.is_watched = false
	PlayheadLine.is_muted = was_muted
	if is_checked:
		_checked[expression] = true
		if _fingerprint() != before:
			complaint.broken = "%s changes the game, and an expression must not; run it with eval" % expression
	return outcome


func edit(statements: String) -> Dictionary:
	var code := _compile(statements, true)
	var outcome := code if code.has("error") else _call(code.runner)
	if outcome.has("error") and not outcome.error.begins_with(VOID_CALL):
		return {"refuse": outcome.error, "malformed": outcome.get("malformed", false)}
	_edits.append(code.runner)
	# No call may return a coroutine's state, so it is had by its key.
	var value: Variant = outcome["value"] if outcome.has("value") else null
	if typeof(value) == TYPE_NIL or is_instance_valid(value) and (value as Object).is_class("GDScriptFunctionState"):
		return {}
	return {"returned": [PlayheadValues.of(value, 2)]}


func _fingerprint() -> int:
	return hash([PlayheadDigest.of(PlayheadBridge.current.tree), PlayheadBridge.current.tree.paused, _count_doomed(PlayheadBridge.current.tree.root)])


func _count_doomed(parent: Node) -> int:
	var count := int(parent.is_queued_for_deletion())
	for child in parent.get_children():
		count += _count_doomed(child)
	return count


func _call(runner: RefCounted) -> Dictionary:
	var journal := PlayheadBridge.current.journal
	var here := scene()
	_missing = ""
	journal.caught.clear()
	journal.is_catching = true
	var value: Variant = runner.call(&"run", here, paused_self if is_instance_valid(paused_self) else here, paused_locals)
	journal.is_catching = false
	var faults := journal.caught.filter(func(error: Dictionary) -> bool: return error.is_fault)
	if _missing != "" and (typeof(value) == TYPE_NIL or not faults.is_empty()):
		return {"error": _no_such_node(here)}
	if faults.is_empty():
		return {"value": value}
	var fault: Dictionary = journal.caught[0] if not faults[0].message.begins_with(VOID_CALL) else faults[0]
	return {"error": ("%s:%d: " % [fault.file, fault.line] if fault.has("file") else "") + fault.message}


func _no_such_node(parent: Node) -> String:
	for step in _missing.split("/"):
		if step != "" and parent.has_node(step):
			parent = parent.get_node(step)
	var names := parent.get_children().slice(0, 20).map(func(child: Node) -> String: return child.name)
	return PlayheadValues.plain("there is no node %s; %s has %s" % [_missing, parent.name, ", ".join(names) if names else "no children"])


## What a bare name means depends on the scene, so each has its own compiled code.
func _compile(text: String, is_edit: bool) -> Dictionary:
	var here := scene()
	var own: Object = paused_self if is_instance_valid(paused_self) else null
	var key := [text, is_edit, here.get_class(), here.get_script(), own.get_script() if own else null, paused_locals.keys()]
	if not _compiled.has(key):
		if _compiled.size() == MOST_COMPILED:
			_compiled.clear()
		_compiled[key] = _build(PlayheadBridge.current.link.ask({
			"tell": "translate", "code": text, "edit": is_edit,
			"scene": _names_of(here, text), "own": _names_of(own, text), "locals": paused_locals.keys(),
		}), here)
	return _compiled[key]


func _build(translation: Dictionary, here: Node) -> Dictionary:
	if translation.has("refusal"):
		return {"error": translation.refusal, "malformed": true}
	var journal := PlayheadBridge.current.journal
	for source: String in translation.scripts:
		var script := GDScript.new()
		script.source_code = source
		journal.caught.clear()
		journal.is_catching = true
		var error := script.reload()
		journal.is_catching = false
		if error == OK:
			return {"runner": script.new(), "may_change": translation.may_change}
	var message: String = journal.caught[0].message.trim_prefix("Parse Error: ") if journal.caught else "it does not compile"
	if message.contains("not declared in the current scope") or message.contains("not found in base"):
		var names := ", ".join(PlayheadValues.variables_of(here).keys().slice(0, 20))
		return {"error": "%s A bare name is a member of the scene %s%s" % [message, here.name, ": " + names if names else "; for another node's, give $Path.name"]}
	return {"error": message, "malformed": true}


## Returns the words of a text that are members of an object.
func _names_of(object: Object, text: String) -> Array:
	if object == null:
		return []
	var members := {}
	for member in object.get_property_list() + object.get_method_list() + object.get_signal_list():
		if text.contains(member.name) and not member.get("usage", 0) & (PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP):
			members[member.name] = true
	var script := object.get_script() as Script
	while script:
		members.merge(script.get_script_constant_map())
		script = script.get_base_script()
	return members.keys()
