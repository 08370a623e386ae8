local a, b, c = 1, 2, 3
a, b = b, a show("swap", a, b)
a, b, c = b, c, a show("rotate", a, b, c)
local x, y = 0, 1
for _ = 1, 10 do x, y = y, x + y end show("fibonacci", x)
local p, q = 1, 0
p, q = -q, p show("turn", p, q)
a, b, c = 1 show("too few", a, b, c)
a, b = 1, 2, show("extra values are evaluated") show(a, b)
a, a = 1, 2 show("twice", a)
local t, i = {10, 20, 30}, 1
i, t[i] = i + 1, 99 show("key first", i, t[1], t[2])
t[i], i = 77, 3 show("key first", i, t[2], t[3])
t[1], t[3] = t[3], t[1] show(t[1], t[3])
local old = t
t, t.x = {}, 5 show("table first", old.x, t.x)
local function two() return 1, 2 end
a, b, c = two() show(a, b, c)
a, b, c = two(), 9 show(a, b, c)
a, b, c = 9, two() show(a, b, c)
a, b, c = (two()) show(a, b, c)
G, H = 1, 2 G, H = H, G show("globals", G, H)
a, b = 1, 2;
(function() a, b = b, a end)() show("upvalues", a, b)
a, G, t.x = G, t.x, a show("mixed", a, G, t.x)
do local a, b = b, a show("new locals see the old", a, b) end
do local z, z = 1, 2 show(z) end
for _ = 1, 2 do local fresh show(fresh) fresh = 1 end
a = 5 a = {a, a + 1} show(a[1], a[2])
a, b = 1, false a = b or a show(a) a = b and a show(a)
a = 1 a = (function() return a + 1 end)() + a show(a)
local function bump() a = a + 10 return 1 end
a = 1 show("a local is read late", a + bump())
a, t = 1, {} t[a] = bump() show(t[1], t[11])
