"""A square runs, and space makes it jump."""

import pygame
import retake

pygame.init()
screen = pygame.display.set_mode((160, 120))
clock = pygame.time.Clock()
distance, height, speed, highest = 0, 0.0, 0.0, 0.0

while not pygame.event.get(pygame.QUIT):
    if pygame.key.get_pressed()[pygame.K_SPACE] and height == 0:
        speed = 5
        retake.marker("jump")
    speed -= retake.tweak("gravity", 0.5)
    height = max(0.0, height + speed)
    highest = max(highest, height)
    distance += 1

    retake.state("height", height)
    retake.statistic("highest", highest)
    retake.position("meadow", distance)

    screen.fill("#203040")
    screen.fill("#ff8000", (distance % 160, 100 - height, 16, 16))
    pygame.display.flip()
    clock.tick(60)
