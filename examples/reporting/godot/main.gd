# A square runs, and space makes it jump.
extends Node2D

var distance := 0
var height := 0.0
var speed := 0.0
var highest := 0.0


func _physics_process(_delta: float) -> void:
	if Input.is_key_pressed(KEY_SPACE) and height == 0:
		speed = 5
		Retake.marker("jump")
	speed -= Retake.tweak("gravity", 0.5)
	height = max(0.0, height + speed)
	highest = max(highest, height)
	distance += 1
	$Square.position = Vector2(distance % 160, 100 - height)

	Retake.state("height", height)
	Retake.statistic("highest", highest)
	Retake.position("meadow", distance)
