local s = "hello"
for _, i in ipairs{-9, -5, -2, 0, 1, 2.9, 5, 6} do
  show(i, s:sub(i), s:sub(i, -2), s:sub(2, i), s:byte(i)) show(s:byte(i, 3))
end
show(("abc"):byte()) show((""):byte()) show(s:byte(1, -1)) show(s:sub(1, nil), s:sub("2", "3"), string.sub(12345, 2, 3))
show(string.char(), string.char(72, "105"), #string.char(0, 255)) try(function() string.char(256) end)
show(s:len(), #"é", string.len(1.5), s:upper(), ("\200B1z"):lower(), ("\233a[`{"):upper(), s:reverse(), (""):reverse())
show(("é"):reverse():byte(1, 2)) show(("\200"):upper():byte())
local function format(...) try(function(...) local text = string.format(...) return text end, ...) end
format("%d", "7") format("%u", 7) format("%5.1f%%", 7, 8) format("%g", 1 / 3) format("%d %i", 3.9, -3.9) format("plain", 1)
format("%5d|%-5d|%05d|%+d|% d|%.3d|%8.3d|%.0d", 42, 42, -42, 42, 42, 7, -7, 0) format("%d", 2 ^ 53)
format("%x %X %#x %o %#o %08x %x", 255, 255, 255, 8, 8, 48879, -1) format("%c%c%3c", 72, 105, 33)
format("%e %.2E %.0e %#.0e", 12345.678, 0.00012, 25, 25) format("%f %.0f %.0f %#.0f %010.2f %+.1f", 1 / 3, 0.5, 1.5, 2, -3.14159, 2)
format("%g %g %g %g %g %.3g %#g %G %.0g", 100000, 1e6, 1e-4, 1e-5, 0, 1234.5, 1.5, 1e-10, 25)
format("%f %5g %+e %05f %E", math.huge, -math.huge, math.huge, math.huge, math.huge)
format("%s %s %10s|%-10s|%.2s|%5.1s|%3s", 1, 1.5, "right", "left", "cut", "cut", "é") format("%s", 1e15)
format("%q", 'a "b" \\ \n \r \0 é') format("%q", 1) format(12)
format("%d") format("%d", "x") format("%y", 1) format("%1000d", 1) format("%.1000f", 1) format("%------d", 1) format("%f", {})
show(tostring(1), tostring(nil), tostring(true), tostring("s"), tostring(-1.5))
do -- strings that grow from the same long one stay apart
  local long, kept = "", {}
  for i = 1, 900 do long = long .. i .. "," kept[i] = long end
  local a, b = long .. "a", long .. "b"
  local c, d = a .. 1, a .. a
  show(long:sub(-5), a:sub(-5), b:sub(-5), c:sub(-5), #d, d:sub(-5), (kept[800] .. "x"):sub(-5), kept[801]:sub(-5))
end
