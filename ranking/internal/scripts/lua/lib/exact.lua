-- The EXACT encoding. An entry's key is its columns, time and arrival as bytes that sort best first.
-- A member of a table's order is the key and then the player, and its hash of keys maps a player to the key.
-- composite.lua offers the same functions. Either is required as 'encoding', and no script knows which.
local int = require('int')
local call, floor, byte, char, sub = redis.call, math.floor, string.byte, string.char, string.sub
local WORD, CLOCKS_BYTES = 4294967296, 14

local function parseColumns(argument) return argument end
local function columnsOf(key) return sub(key, 1, -CLOCKS_BYTES - 1) end

-- 64 bits do not fit in a Lua number, so columns are handled in halves.
local function word(bytes, at)
  local a, b, c, d = byte(bytes, at, at + 3)
  return ((a * 256 + b) * 256 + c) * 256 + d
end

local function wordBytes(n)
  return char(floor(n / 16777216), floor(n / 65536) % 256, floor(n / 256) % 256, n % 256)
end

local lastHigh, lastHighBytes
local function clockBytes(n)
  local high = floor(n / WORD)
  if high ~= lastHigh then lastHigh, lastHighBytes = high, sub(wordBytes(high), 2) end
  return lastHighBytes .. wordBytes(n - high * WORD)
end

local function timeOf(key)
  local width = #key - CLOCKS_BYTES
  return floor(word(key, width + 1) / 256) * WORD + word(key, width + 4)
end

local function makeKey(_, columns, at, _, version)
  local arrival = clockBytes(version)
  return columns .. (at == version and arrival or clockBytes(at)) .. arrival
end

-- Lua's < on strings follows the locale.
local function isBetter(a, b)
  for at = 1, #a, 4 do
    local left, right = word(a, at), word(b, at)
    if left ~= right then return left < right end
  end
  return false
end

-- The encoding is linear, so a + b - zero encodes the sum. Returns nil on overflow.
local function add(a, b, zero)
  local sum = ''
  for at = 1, #zero, 8 do
    local low = word(a, at + 4) + word(b, at + 4) - word(zero, at + 4)
    local carry = floor(low / WORD)
    local high = word(a, at) + word(b, at) - word(zero, at) + carry
    if high < 0 or high >= WORD then return nil end
    sum = sum .. wordBytes(high) .. wordBytes(low - carry * WORD)
  end
  return sum
end

local function keysOf(t, players) return call('HMGET', t.keys, unpack(players)) end
local function positionOf(t, key, player) return call('ZRANK', t.order, key .. player) + 1 end
local function countBetter(t, columns) return call('ZLEXCOUNT', t.order, '-', '(' .. columns) end
-- No time starts with the byte 255.
local function countNotWorse(t, columns) return call('ZLEXCOUNT', t.order, '-', '(' .. columns .. char(255)) end

-- Counts the entries before a place in the order, and the one at it if inclusive.
local function countBefore(t, key, player, inclusive)
  return call('ZLEXCOUNT', t.order, '-', (inclusive and '[' or '(') .. key .. player)
end

local function rowsBetween(t, first, last) return call('ZRANGE', t.order, int(first - 1), int(last - 1)) end

-- Returns a row's key and player.
local function row(t, rows, i)
  local width = #t.zero + CLOCKS_BYTES
  return sub(rows[i], 1, width), sub(rows[i], width + 1)
end

local function replace(t, player, old, new)
  if old then call('ZREM', t.order, old .. player) end
  if new then call('ZADD', t.order, '0', new .. player) end
end

-- Stores the key that each of the players ended with, or that they have none.
local function saveKeys(t, players, keyOf)
  local set, removed = {}, {}
  for i = 1, #players do
    local player, n = players[i], #set
    if keyOf[player] then set[n + 1], set[n + 2] = player, keyOf[player] else removed[#removed + 1] = player end
  end
  if #set > 0 then call('HSET', t.keys, unpack(set)) end
  if #removed > 0 then call('HDEL', t.keys, unpack(removed)) end
end

return {
  parseColumns = parseColumns, columnsOf = columnsOf, timeOf = timeOf, makeKey = makeKey, isBetter = isBetter, add = add,
  keysOf = keysOf, positionOf = positionOf, countBetter = countBetter, countNotWorse = countNotWorse,
  countBefore = countBefore, rowsBetween = rowsBetween, row = row, replace = replace, saveKeys = saveKeys,
}
