-- Hoppers jump while Space is down. Each is replaced after its second jump.
return {
  reads = {"position"}, writes = {"velocity", "memory"}, spawns = true,
  each = function(e, dt)
    e.velocity.y = e.velocity.y - 40 * dt
    if e.position.y < 0 and input.down("space") then
      e.velocity = vec(math.sin(step_number()), 2 + math.random(), 0)
      e.memory.values[1] = e.memory.values[1] + 1
    end
    if e.memory.values[1] > 2 then
      spawn{position = vec(e.position.x, 1, 0), velocity = vec(0, 0, 0), memory = {target = e}}
      despawn(e)
    end
  end,
}
