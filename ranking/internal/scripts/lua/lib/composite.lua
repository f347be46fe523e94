-- The COMPOSITE encoding. An entry's key is its value in a table's order, as text; the member is the player.
-- exact.lua offers the same functions. Either is required as 'encoding', and no script knows which.
local int, sortsAfter, time = require('int'), require('sortsAfter'), require('time')
local call, floor, max, min = redis.call, math.floor, math.max, math.min
local SCALE, LAST_SECOND, MAX_SCORE, MAX_LEAD = 10000000000, 9999999999, 900719, 60
local encoding = {}

local function text(value) return string.format('%.0f', value) end

-- Another program can store anything, infinity too.
local function valueOf(key)
  local value = tonumber(key) or (string.sub(key, 1, 1) == '-' and -2 ^ 53 or 2 ^ 53)
  return max(-2 ^ 53, min(2 ^ 53, value))
end

function encoding.parseColumns(argument) return tonumber(argument) end
function encoding.columnsOf(key) return floor(valueOf(key) / SCALE) end
local function secondOf(key) return LAST_SECOND - (floor(valueOf(key)) - encoding.columnsOf(key) * SCALE) end
function encoding.timeOf(key) return secondOf(key) * 1000000 end

function encoding.makeKey(t, score, at, atIsGiven)
  local second = floor(at / 1000000)
  if not atIsGiven then
    local latest = call('ZRANGEBYSCORE', t.order, text(score * SCALE), '(' .. text((score + 1) * SCALE),
      'WITHSCORES', 'LIMIT', '0', '1')[2]
    if latest then second = max(second, min(secondOf(latest) + 1, floor(time / 1000000) + MAX_LEAD)) end
  end
  return text(score * SCALE + (LAST_SECOND - second))
end

-- Without a given time, a key comes after all that have its score.
function encoding.isEarlier(key, at, atIsGiven) return atIsGiven and at < encoding.timeOf(key) end

function encoding.isBetter(a, b) return a > b end

function encoding.add(a, b)
  if math.abs(a + b) <= MAX_SCORE then return a + b end
  return nil
end

function encoding.keysOf(t, players) return call('ZMSCORE', t.order, unpack(players)) end
function encoding.positionOf(t, _, player) return call('ZREVRANK', t.order, player) + 1 end
function encoding.countNotWorse(t, score) return call('ZCOUNT', t.order, text(score * SCALE), '+inf') end
function encoding.countBetter(t, score) return encoding.countNotWorse(t, score + 1) end

-- Equal values stand in descending order of name, which no command can search, so this bisects by rank.
function encoding.countBefore(t, key, player, inclusive)
  local low, high = call('ZCOUNT', t.order, '(' .. key, '+inf'), call('ZCOUNT', t.order, key, '+inf')
  while low < high do
    local middle = floor((low + high) / 2)
    local name = call('ZREVRANGE', t.order, int(middle), int(middle))[1]
    if sortsAfter(name, player) or inclusive and name == player then low = middle + 1 else high = middle end
  end
  return low
end

function encoding.rowsBetween(t, first, last) return call('ZREVRANGE', t.order, int(first - 1), int(last - 1), 'WITHSCORES') end
function encoding.keyIn(_, rows, i) return rows[2 * i] end

function encoding.playersIn(_, rows)
  local players = {}
  for i = 1, #rows / 2 do players[i] = rows[2 * i - 1] end
  return players
end

function encoding.pack(rows) return rows end

function encoding.replace(t, player, _, new)
  if new then call('ZADD', t.order, new, player) else call('ZREM', t.order, player) end
end

function encoding.keep() end
function encoding.saveKeys() end

return encoding
