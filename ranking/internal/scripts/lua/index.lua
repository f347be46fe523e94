local args = ...
local int = require('int')
local call = redis.call

local function append(list, first, second)
  local n = #list
  list[n + 1] = first
  list[n + 2] = second
end

local function replaceWords(player, before)
  local suffix, members = '\0' .. player.id, {}
  for word in string.gmatch(before, '[^ ]+') do call('ZREM', args.words, word .. suffix) end
  for _, word in ipairs(player.newWords) do append(members, '0', word .. suffix) end
  if #members > 0 then call('ZADD', args.words, unpack(members)) end
end

local ids, fences = {}, {}
for i, player in ipairs(args.players) do
  ids[i] = player.id
  fences[i] = player.fence
end
local counts, indexed = call('HMGET', args.fences, unpack(fences)), call('HMGET', args.indexed, unpack(ids))

local passed, moved = {}, {}
for i, player in ipairs(args.players) do
  player.isTaken = (counts[i] or '') == player.count
  if player.isTaken then append(moved, player.fence, int((counts[i] or 0) + 1)) else passed[#passed + 1] = player.id end
end
if #moved == 0 then return passed end

if not args.needsRoom then call('HDEL', args.fences, '') end -- a full Redis can refuse only the first write
call('HSET', args.fences, unpack(moved))
local named = {}
for i, player in ipairs(args.players) do
  local before, after = indexed[i] or '', table.concat(player.newWords, ' ')
  if player.isTaken and before ~= after then
    replaceWords(player, before)
    if after == '' then call('HDEL', args.indexed, player.id) else append(named, player.id, after) end
  end
end
if #named > 0 then call('HSET', args.indexed, unpack(named)) end
return passed
