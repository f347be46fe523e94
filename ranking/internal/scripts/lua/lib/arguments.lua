-- Reads KEYS and ARGV in order. call.go adds the expression that gives each value its name.
-- luacheck: read globals KEYS ARGV, ignore key flag list
local keys, arguments, keyAt, argumentAt = KEYS, ARGV, 0, 0

local function key()
  keyAt = keyAt + 1
  return keys[keyAt]
end

local function text()
  argumentAt = argumentAt + 1
  return arguments[argumentAt]
end

local function number() return tonumber(text()) end
local function flag() return text() == '1' end

local function list(item)
  local items = {}
  for i = 1, number() do items[i] = item() end
  return items
end
