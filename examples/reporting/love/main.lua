-- A square runs, and space makes it jump.

local retake = require("retake")
local distance, height, speed, highest = 0, 0, 0, 0

function love.update()
  if love.keyboard.isDown("space") and height == 0 then
    speed = 5
    retake.marker("jump")
  end
  speed = speed - retake.tweak("gravity", 0.5)
  height = math.max(0, height + speed)
  highest = math.max(highest, height)
  distance = distance + 1

  retake.state("height", height)
  retake.statistic("highest", highest)
  retake.position("meadow", distance)
end

function love.draw()
  love.graphics.setColor(1, 0.5, 0)
  love.graphics.rectangle("fill", distance % 160, 100 - height, 16, 16)
end
