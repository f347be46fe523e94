-- The EXACT encoding. An entry's key is its columns, time and arrival as bytes that sort best first.
-- A member of a table's order is the key and then the player, and its hash of keys maps a player to the key.
-- composite.lua offers the same functions, but for teams' tally. Either is required as 'encoding', and no script knows which.
local int = require('int')
local call, floor, byte, char, sub = redis.call, math.floor, string.byte, string.char, string.sub
local WORD, CLOCKS_BYTES = 4294967296, 14
local encoding = {}

function encoding.parseColumns(argument) return argument end
function encoding.columnsOf(key) return sub(key, 1, -CLOCKS_BYTES - 1) end

-- 64 bits do not fit in a Lua number, so columns are handled in halves.
local function word(bytes, at)
  local a, b, c, d = byte(bytes, at, at + 3)
  return ((a * 256 + b) * 256 + c) * 256 + d
end

local function wordBytes(n)
  local low1, low2, low3 = n % 256, n % 65536, n % 16777216
  return char((n - low3) / 16777216, (low3 - low2) / 65536, (low2 - low1) / 256, low1)
end

local lastHigh, lastHighBytes
local function clockBytes(n)
  local low = n % WORD
  if n - low ~= lastHigh then lastHigh, lastHighBytes = n - low, sub(wordBytes((n - low) / WORD), 2) end
  return lastHighBytes .. wordBytes(low)
end

function encoding.timeOf(key)
  local width = #key - CLOCKS_BYTES
  return floor(word(key, width + 1) / 256) * WORD + word(key, width + 4)
end

function encoding.makeKey(_, columns, at, _, version)
  local arrival = clockBytes(version)
  return columns .. (at == version and arrival or clockBytes(at)) .. arrival
end

-- Tells whether a key made for that time would be earlier than this one.
function encoding.isEarlier(key, at) return at < encoding.timeOf(key) end

-- Lua's < on strings follows the locale.
function encoding.isBetter(a, b)
  for at = 1, #a, 4 do
    local left, right = word(a, at), word(b, at)
    if left ~= right then return left < right end
  end
  return false
end

-- The encoding is linear, so a + b - zero encodes the sum. Returns nil on overflow.
function encoding.add(a, b, zero)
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

-- Adds one key's columns to some sums and subtracts another's; any of the three may be absent. Returns the new sums,
-- which have a word of headroom before each column, and the columns that are nearest to them.
function encoding.tally(sums, added, removed, zero)
  local wide, clamped, plus, minus = '', '', added or zero, removed or zero
  for at = 1, #zero, 8 do
    local start = #wide + 1
    local sum = sums and sub(sums, start, start + 11) or wordBytes(WORD / 2) .. sub(zero, at, at + 7)
    local low = word(sum, 9) + word(plus, at + 4) - word(minus, at + 4)
    local high = word(sum, 5) + word(plus, at) - word(minus, at) + floor(low / WORD)
    local headroom = word(sum, 1) + floor(high / WORD)
    local column = wordBytes(high - floor(high / WORD) * WORD) .. wordBytes(low - floor(low / WORD) * WORD)
    wide = wide .. wordBytes(headroom) .. column
    clamped = clamped .. (headroom == WORD / 2 and column or string.rep(char(headroom < WORD / 2 and 0 or 255), 8))
  end
  return wide, clamped
end

function encoding.keysOf(t, players) return call('HMGET', t.keys, unpack(players)) end

-- Returns false if the key is the whole table's, and t does not show the player.
function encoding.positionOf(t, key, player)
  local rank = call('ZRANK', t.order, key .. player)
  return rank and rank + 1
end

function encoding.countBetter(t, columns) return call('ZLEXCOUNT', t.order, '-', '(' .. columns) end
-- No time starts with the byte 255.
function encoding.countNotWorse(t, columns) return call('ZLEXCOUNT', t.order, '-', '(' .. columns .. char(255)) end

-- Counts the entries before a place in the order, and the one at it if inclusive.
function encoding.countBefore(t, key, player, inclusive)
  return call('ZLEXCOUNT', t.order, '-', (inclusive and '[' or '(') .. key .. player)
end

function encoding.rowsBetween(t, first, last) return call('ZRANGE', t.order, int(first - 1), int(last - 1)) end

function encoding.keyIn(t, rows, i) return sub(rows[i], 1, #t.zero + CLOCKS_BYTES) end

function encoding.playersIn(t, rows)
  local players, start = {}, #t.zero + CLOCKS_BYTES + 1
  for i = 1, #rows do players[i] = sub(rows[i], start) end
  return players
end

-- One text costs Redis, and its client, far less than one for each row. No player's id has a line break.
function encoding.pack(rows) return { table.concat(rows, '\n') } end

function encoding.saveKeys(t)
  if #t.unsaved == 0 then return end
  call('HSET', t.keys, unpack(t.unsaved))
  t.unsaved = {}
end

function encoding.replace(t, player, old, new)
  if old then call('ZREM', t.order, old .. player) end
  if new then call('ZADD', t.order, '0', new .. player) end
end

-- Keeps a player's key, or none. New keys wait for saveKeys, which stores them in one call.
function encoding.keep(t, player, new)
  if new then
    local unsaved = t.unsaved
    local n = #unsaved
    unsaved[n + 1], unsaved[n + 2] = player, new
  else
    encoding.saveKeys(t)
    call('HDEL', t.keys, player)
  end
end

return encoding
