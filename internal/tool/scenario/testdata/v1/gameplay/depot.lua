-- A cart leaves the depot at each press of Space, and the first to get far is taken away.
return {
  reads = {"position", "velocity"}, spawns = true,
  step = function(dt)
    if input.pressed("space") then
      spawn{position = vec(0, 0, 0), velocity = vec(0, 0, -12), prefab = "cart.json"}
    end
  end,
  each = function(e, dt)
    if e.position.z < -4 then despawn(e) end
  end,
}
