-- Receipts, and the index by which erasure and deletion find them. Base is what starts the board's keys.
-- The index is a sorted set for each day and shard, so none grows large and each expires whole. A member is the end
-- of a receipt's key, and its score the owner: a number made from the player's id.
-- These keys are not in KEYS, but carry the board's hash tag and so are in the same slot.
local int, time = require('int'), require('time')
local call, sub = redis.call, string.sub
local LIFE_MILLIS, DAY_MICROS, SHARDS, PER_STEP = '86400000', 86400000000, 64, 500
local receipts = {}

local function keyOf(base, member) return base .. 'once:' .. member end

-- Receipts that still live are in the index from a day ago (-1) to, if the clock was set back, a day ahead (1).
local function indexOf(base, daysAhead, shard)
  return base .. string.format('receipts:%d:%d', math.floor(time / DAY_MICROS) + daysAhead, shard)
end

local function enter(base, owner, member)
  local index = indexOf(base, 0, tonumber(owner) % SHARDS)
  call('ZADD', index, owner, member)
  call('PEXPIRE', index, LIFE_MILLIS)
end

local function membersOf(index, owner, count) return call('ZRANGEBYSCORE', index, owner, owner, 'LIMIT', '0', int(count)) end

local function drop(base, index, members)
  for i = 1, #members do call('UNLINK', keyOf(base, members[i])) end
  if #members > 0 then call('ZREM', index, unpack(members)) end
  return #members
end

-- The first release keeps no index, so erasure cannot find its receipts. It leaves the member "!version owner"
-- instead, which sorts first, and voids the owner's receipts up to that version.
local function isVoid(board, owner, receipt)
  for daysAhead = -1, 1 do
    local first = membersOf(indexOf(board.names.base, daysAhead, tonumber(owner) % SHARDS), owner, 1)[1]
    local erasedAt = first and tonumber(string.match(first, '^!(%d+)') or '')
    -- A mark above the board's version is from before that was set back.
    if erasedAt and erasedAt <= board.version and tonumber(string.match(receipt, ' %u(%d+)')) <= erasedAt then return true end
  end
  return false
end

local function submitOnce(board, wanted, submit, i, details)
  local base, fingerprint, receipt = board.names.base, wanted.fingerprint, call('GET', wanted.key)
  if receipt and not isVoid(board, wanted.owner, receipt) then
    return sub(receipt, 1, #fingerprint) == fingerprint and sub(receipt, #fingerprint + 1) or '!K'
  end
  local verdict = submit(i, details.achievedAt, details.metadata)
  if sub(verdict, 1, 1) == '!' then return verdict end
  call('SET', wanted.key, fingerprint .. 'P' .. board.target.table.id .. ' ' .. verdict, 'PX', LIFE_MILLIS)
  enter(base, wanted.owner, sub(wanted.key, #keyOf(base, '') + 1))
  return verdict
end

-- Takes the Details of writes.go, and calls submit for each score that has no receipt. Returns the verdicts.
function receipts.submitEach(board, verdicts, submit)
  for i = 1, #verdicts do
    local details = verdicts[i] -- each verdict takes its score's place
    verdicts[i] = not details and submit(i, false, '') or details.receipt and submitOnce(board, details.receipt, submit, i, details)
      or submit(i, details.achievedAt, details.metadata)
  end
  return table.concat(verdicts)
end

function receipts.hasAny(base, owner)
  for daysAhead = -1, 1 do
    if membersOf(indexOf(base, daysAhead, tonumber(owner) % SHARDS), owner, 1)[1] then return true end
  end
  return false
end

-- Drops some of an owner's receipts. Returns whether there may be more.
function receipts.dropOwners(board, owner)
  local base, room = board.names.base, PER_STEP
  for daysAhead = -1, 1 do
    local index = indexOf(base, daysAhead, tonumber(owner) % SHARDS)
    room = room - drop(base, index, membersOf(index, owner, room))
    if room == 0 then return true end
  end
  enter(base, owner, '!' .. int(board.version) .. ' ' .. owner)
  return false
end

-- Drops some of a board's receipts. Returns whether there may be more.
function receipts.dropAll(base)
  local room = PER_STEP
  for daysAhead = -1, 1 do
    for shard = 0, SHARDS - 1 do
      local index = indexOf(base, daysAhead, shard)
      room = room - drop(base, index, call('ZRANGE', index, '0', int(room - 1)))
      if room == 0 then return true end
    end
  end
  return false
end

return receipts
