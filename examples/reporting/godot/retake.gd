# Reports a game's values to Retake, and reads its tweaks. Without Retake it does nothing.
# For Godot 4.2 and later: add it as the autoload `Retake`.
extends Node

var _path := OS.get_environment("RETAKE_REPORT")
var _report: FileAccess = FileAccess.open(_path, FileAccess.WRITE) if _path else null
var _declared := {}

func state(key: String, value: Variant) -> void: _write("state", [key, value])
func statistic(key: String, value: Variant) -> void: _write("statistic", [key, value])
func marker(key: String) -> void: _write("marker", [key])
func position(track: String, distance: float) -> void: _write("position", [track, distance])

func tweak(key: String, default: Variant) -> Variant:
	if not _report:
		return default
	if not _declared.has(key):
		_declared[key] = true
		_write("tweak", [key, default])
	var json := FileAccess.get_file_as_string(OS.get_environment("RETAKE_TWEAKS"))
	return type_convert(JSON.parse_string(json).get(key, default), typeof(default))

func _write(line: String, words: Array) -> void:
	if _report:
		for word: Variant in words:
			line += " " + (var_to_str(word) if word is float else JSON.stringify(word))
		_report.store_line(line)
		_report.flush()
