# Reports a game's values to Retake, and reads its tweaks. Without Retake it does nothing.
# For Godot 3: add it as the autoload `Retake`.
extends Node

var _report := File.new()
var _tweaks := File.new()
var _is_on := _report.open(OS.get_environment("RETAKE_REPORT"), File.WRITE) == OK
var _declared := {}

func state(key: String, value) -> void: _write("state", [key, value])
func statistic(key: String, value) -> void: _write("statistic", [key, value])
func marker(key: String) -> void: _write("marker", [key])
func position(track: String, distance: float) -> void: _write("position", [track, distance])

func tweak(key: String, default):
	if not _is_on or _tweaks.open(OS.get_environment("RETAKE_TWEAKS"), File.READ) != OK:
		return default
	if not _declared.has(key):
		_declared[key] = true
		_write("tweak", [key, default])
	return convert(parse_json(_tweaks.get_as_text()).get(key, default), typeof(default))

func _write(line: String, words: Array) -> void:
	if _is_on:
		for word in words:
			line += " " + (var2str(word) if word is float else to_json(word))
		_report.store_line(line)
		_report.seek_end()  # This flushes, which Godot 3.2 has no call for.
