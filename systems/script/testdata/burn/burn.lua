return {
  writes = {"fuel"},
  each = function(e, dt) e.fuel = e.fuel - 60 * dt end,
}
