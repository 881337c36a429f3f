---@param settings table
function love.conf(settings)
  settings.window.title = "Jump"
  settings.window.width, settings.window.height = 160, 120
end
