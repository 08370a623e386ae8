local function all(fs) local out = {} for i, f in ipairs(fs) do out[i] = f() end return unpack(out) end
local fs = {}
for i = 1, 3 do local k = i * 10 fs[i] = function() return k end if i == 2 then break end end
local z1, z2, z3, z4, z5 = 7, 7, 7, 7, 7
show("break", all(fs))
fs = {} for i = 1, 3 do fs[i] = function() i = i + 1 return i end end show("for", all(fs)) show(all(fs))
fs = {} for k, v in ipairs{"a", "b"} do fs[k] = function() return k .. v end end show("ipairs", all(fs))
fs = {} while #fs < 3 do local n = #fs fs[n + 1] = function() return n end end show("while", all(fs))
fs = {} repeat local n = #fs fs[n + 1] = function() return n end until (function() return n == 2 end)() show(all(fs))
fs = {} while true do do local n = 4 fs[1] = function() return n end break end end
local after = 8 show("nested break", all(fs))
local c = 0
local function inc() c = c + 1 end
pcall(error, "x") inc() show("after pcall", c)
local kept
pcall(function() local v = 5 kept = function() v = v + 1 return v end error("x") end)
show("from a failed call", kept(), kept())
local function counter() local n = 0 return function() n = n + 1 return n end, function() return n end end
local up, get = counter() local up2 = counter() up() up() up2() show("shared", get())
local function outer(a) return function(b) return function(d) a = a + 1 return a + b + d end end end
local mid = outer(1) show(mid(10)(100), mid(20)(200))
local function fact(n) if n < 2 then return 1 end return n * fact(n - 1) end show(fact(10))
local plain = function() return plain end show("only local function sees itself", plain())
do local tostring = function(v) return "<" .. tostring(v) .. ">" end show(tostring(1)) end
local function down(n) if n == 0 then return "tail" end return down(n - 1) end show(down(50000))
local function sum(n) if n == 0 then return 0 end return n + sum(n - 1) end show(sum(5000))
local function tail(n) local f = function() return n end return (function(g) return g() end)(f) end show(tail(3))
local object = {n = 1, inner = {}}
function object:add(k) self.n = self.n + k return self end
function object.inner.f(...) return ... end
show(object:add(2):add(3).n, object.inner.f"s", object.inner.f{}, object.add(object, 1).n)
show(up == up, up == up2)
