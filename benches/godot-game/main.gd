# Forty shaded balls that circle on a plain ground, over a tone. It needs no input, since Godot's
# Movie Maker can give none.
extends Node2D

const BALLS := 40

var _time := 0.0
var _ball := GradientTexture2D.new()


func _ready() -> void:
	_ball.gradient = Gradient.new()
	_ball.gradient.colors = [Color.ORANGE, Color(Color.DARK_RED, 0.0)]
	_ball.fill = GradientTexture2D.FILL_RADIAL
	_ball.fill_from = Vector2(0.5, 0.5)
	_ball.fill_to = Vector2(1.0, 0.5)
	var tone := AudioStreamWAV.new()
	tone.data = PackedByteArray(range(100))
	tone.loop_mode = AudioStreamWAV.LOOP_FORWARD
	tone.loop_end = 99
	var player := AudioStreamPlayer.new()
	player.stream = tone
	player.autoplay = true
	add_child(player)


func _process(delta: float) -> void:
	_time += delta
	queue_redraw()


func _draw() -> void:
	for index in BALLS:
		var turn := Vector2.from_angle(_time + index * 2.4) * (20.0 + 8.0 * index)
		draw_texture(_ball, Vector2(448, 328) + turn)
