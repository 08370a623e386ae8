local function loop(a, b, c) local out = {} for i = a, b, c do out[#out + 1] = i if #out > 11 then break end end show(unpack(out)) end
loop(1, 3, 1) loop(3, 1, -1) loop(1, 0, 1) loop(0, 1, 0.1) loop(1, 2, 0) loop(2, 1, 0) loop("1", "3", "2") loop(1, 0 / 0, 1)
try(loop, nil, 1, 1) try(loop, 1, {}, 1) try(loop, 1, 2, "x")
local n = 3 for i = 1, n do n = 10 i = i * 2 show(i) end
local function range(limit, i) if i < limit then return i + 1, i * i end end
for i, square, none in range, 3, 0 do show(i, square, none) i = 10 end
for v in (function() local sent return function() if not sent then sent = true return false end end end)() do show(v) end
try(function() for _ in 5 do end end) try(function() for _ in {} do end end)
show((function() for _, v in ipairs{1, 2} do for j = 1, 2 do if v == 2 then return v, j end end end end)())
for i = 1, 2 do for j = 1, 3 do if j == 2 then break end show(i, j) end end
repeat local done = true until done
for _, v in ipairs{0, "", false, 2} do if v == 2 then show("two") elseif v then show("true") else show("false") end end
show(nil and 1, false and 1, 0 and 1, nil or false, false or nil, 1 or error(), nil and error(), not nil, not 0)
show(1 and nil or 3, nil or false or "c", 1 and 2 and 3, (1 < 2) == true, not 1 == 2, 1 == "1", {} == {})
show(2 ^ 3 ^ 2, -2 ^ 2, 2 ^ -1, 1 + 2 * 3 - 4 / 2, 1 .. 2 + 3, -3 % 5, #"ab" + 1, 10 - 3 - 2, "a" .. "b" == "ab")
show("a" < "b", "a" < "B", "" < "a", "ab" <= "ab", "10" < "9", "b" >= "c", "a\0b" < "a\0c", 2 > 1, 2 >= 3)
--[==[ a long ]] comment ]==] show([[
first]], [=[a]]b]=], "\65\066\t\\\"", 'x\
y', #"\0\a\b\f\v")
