-- Flies every plane. During a round, the keys overrule it for the player's.

local SHOT_SPEED = 170

-- The nearest plane of the other side that still flies.
local function quarry(e)
  local best, nearest = nil, math.huge
  for _, other in ipairs(entities("plane")) do
    local distance = (other.position - e.position):length()
    if other.plane.player ~= e.plane.player and not other.plane.down and distance < nearest then
      best, nearest = other, distance
    end
  end
  return best, nearest
end

-- Whether the ground lies ahead. It is made of the spheres on layer 0.
local function ground_ahead(e)
  local soon = e.position + e.velocity * 1.6
  for _, rock in ipairs(entities("sphere", "static")) do
    if (rock.position - soon):length() < rock.sphere.radius + 12 then return true end
  end
  return soon.y < 14
end

return {
  reads = {"position", "velocity", "rotation", "plane", "sphere"},
  writes = {"controls"},
  with = {"plane", "controls", "velocity"},
  without = {"hidden"},
  before = {"fly"},

  each = function(e)
    if (step_number() + e.plane.armour) % 4 ~= 0 then return end -- a pilot takes time to react

    local heading = e.rotation:rotate(vec(0, 0, -1))
    local target, distance = quarry(e)
    local wanted = vec(0, 60, 0) - e.position
    if target and distance < 45 then
      wanted = heading + vec(0, e.plane.player and 1 or -0.5, 0) -- pass above or below
    elseif target then
      wanted = target.position + target.velocity * (distance / SHOT_SPEED) - e.position
    end
    wanted = wanted:normalize()

    local turn = math.atan2(heading.x * wanted.z - heading.z * wanted.x, heading.x * wanted.x + heading.z * wanted.z)
    local climb = ground_ahead(e) and 1 or (wanted.y - heading.y) * 5
    e.controls = {
      turn = math.clamp(turn * 4, -1, 1),
      climb = math.clamp(climb, -1, 1),
      fire = distance < 150 and heading:dot(wanted) > 0.992,
    }
  end,
}
