local args = ...
local boards, commit, encoding, entries = require('boards'), require('commit'), require('encoding'), require('entries')
local tables, writes = require('tables'), require('writes')
local call, sub = redis.call, string.sub
local columnsOf, makeKey, parseColumns, timeOf = encoding.columnsOf, encoding.makeKey, encoding.parseColumns, encoding.timeOf
local arrivalTime, keyOf, nextVersion = writes.arrivalTime, entries.keyOf, boards.nextVersion
local RECEIPT_MILLIS = '86400000'

local board, t, now = writes.open(args)
local scores, aggregation, zero = args.scores, args.aggregation, parseColumns(t.zero)
local isOpen = (not args.opensAt or now >= args.opensAt) and (not args.closesAt or now < args.closesAt)

local players = {}
for i = 1, #scores do players[i] = scores[i].player end
entries.load(t, players)
local banned = call('EXISTS', board.names.bans) == 1 and call('HMGET', board.names.bans, unpack(players)) or {}
local earlierMetadata = tables.metadataOf(t, players)

-- The board's rule. Returns the entry's new columns, or false if it stays, or nil if a sum
-- overflows; and the earliest time that the entry may have.
local function aggregate(old, columns, given)
  if not old then return columns, 0 end
  if aggregation == 'BEST' then return encoding.isBetter(columns, columnsOf(old)) and columns, 0 end
  if aggregation == 'LATEST' then return columns ~= columnsOf(old) and not (given and given < timeOf(old)) and columns, 0 end
  return columns ~= zero and encoding.add(columnsOf(old), columns, zero), timeOf(old)
end

local edit = { table = t } -- one for all scores, which spares the collector

local function submit(score, isBanned)
  local player, given = score.player, score.achievedAt
  if score.columns == '' then return '!-' end
  if isBanned then return '!B' end
  if not isOpen then return '!C' end
  if given and writes.isTooFarAhead(given, now) then return '!F' end

  local old = keyOf(t, player)
  local columns, notBefore = aggregate(old, parseColumns(score.columns), given)
  if columns == nil then return '!O' end
  if not columns then return entries.unchanged(board, t, player, old) end
  local version = nextVersion(board)
  local at = given or arrivalTime(args, version)
  edit.player, edit.before, edit.metadata = player, old, score.metadata
  edit.after = makeKey(t, columns, at > notBefore and at or notBefore, given, version)
  return commit(board, edit)
end

local function submitOnce(score, isBanned)
  local key, fingerprint = score.receipt.key, score.receipt.fingerprint
  local receipt = call('GET', key)
  if receipt then return sub(receipt, 1, #fingerprint) == fingerprint and sub(receipt, #fingerprint + 1) or '!K' end
  local verdict = submit(score, isBanned)
  if sub(verdict, 1, 1) ~= '!' then call('SET', key, fingerprint .. 'P' .. t.id .. ' ' .. verdict, 'PX', RECEIPT_MILLIS) end
  return verdict
end

local reply = writes.run(args, board, writes.GROWS, function()
  local verdicts = {}
  for i = 1, #scores do verdicts[i] = (scores[i].receipt and submitOnce or submit)(scores[i], banned[i]) end
  return table.concat(verdicts)
end)
reply[#reply + 1] = earlierMetadata
return reply
