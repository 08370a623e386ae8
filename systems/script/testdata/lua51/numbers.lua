show(010, 0x10, 0XfF, 1e3, 1E-2, .5, 5., 3.25e+2, 007.5, 1e308, 1e309, 0xFFFFFFFFFFFFFFFFF)
show(1 / 3, 0.1 + 0.2, 1e14, 1e15, 99999999999999, 123456789012345, 2 ^ 53, 2 ^ 63, 1e100, 1e-4, 1e-5, 5e-324)
local zero = tonumber("0")
show(1 / zero, -1 / zero, zero / zero, -zero, 1 / -zero, math.huge, -math.huge, math.pi, 1 / 3 .. "", 1e15 .. "")
for _, s in ipairs{"1e3", " 12 ", "\t1\n", "0x1F", "-0x10", "010", "1e", "", " ", "1 2", "1_000", "0b1", "0o7", "+5", "--5",
  ".", "5.", ".5e1", "1e999", "inf", "-Infinity", "nan", "0x", "0x1p4", "0x.8", "12a", "1,5", "1e+2", "1e-07"} do
  show(s, tonumber(s))
end
show(tonumber(tostring(0.0000001)), tonumber(nil), tonumber(true), tonumber({}), tonumber(5))
show(tonumber("ff", 16), tonumber("0xff", 16), tonumber("Zz", 36), tonumber("8", 8), tonumber(" 101 ", 2), tonumber(11, 2))
show(tonumber("1.5", 16), tonumber("1.5", 10), tonumber("", 2), tonumber("+7", 8))
try(function() tonumber() end) try(function() tonumber("1", 37) end)
show("10" + 1, "3" * "4", "0x10" + 0, " 1e1 " / 2, -"2", "010" + 0, 10 .. 20, "2" ^ "3", "7" % "4")
show(5 % 3, -5 % 3, 5 % -3, -5 % -3, 5.5 % 2, 1 % 0.1, 5 % zero, 5 % math.huge, 2 ^ 60 % 7, -6 % 3)
for _, pair in ipairs{{-2, -1}, {-1, 65}, {10, -2}, {3, 20}, {2, 0.5}, {-8, 1 / 3}, {0, 0}, {0, -1}, {2, 1023}, {2, 1024},
  {2, -1074}, {10, 22}, {10, 308}, {10, -5}, {27, 1 / 3}, {1.0000001, 1e9}, {-1, 1e300}, {0.5, 1e300}, {-3, 101}, {4, 1.5}} do
  local x, y = unpack(pair)
  show(x, y, x ^ y == math.pow(x, y), x ^ y ~= x ^ y or string.format("%.17g", x ^ y))
end
show(math.floor(-2.5), math.ceil(-2.5), math.floor("3.7"), math.floor(1e100), math.abs(-3), math.sqrt(2), math.sqrt(-1))
show(math.min(3, 1, 2), math.max(3, "7", 2), math.max(1, zero / zero), math.min(zero / zero, 1)) try(function() math.max() end)
show(string.format("%.17g %.17g %.17g %.17g", math.rad(180), math.deg(math.pi), math.rad(33), math.deg(0.7)))
-- These have the precision of a float32.
show(string.format("%.5f %.5f %.5f %.5f %.5f", math.sin(1), math.cos(2), math.tan(0.5), math.asin(0.3), math.acos(-0.3)))
show(string.format("%.5f %.5f %.5f %.5f", math.atan(3), math.atan2(-1, -2), math.exp(1), math.log(10)))
show(math.sin(0), math.cos(0), math.exp(0), math.log(1), math.log(0), math.log(-1), math.atan2(0, 0), math.acos(1))
show(math.asin(2), math.acos(2), math.sin(math.huge), math.exp(-math.huge), math.exp(math.huge), math.log(math.huge))
