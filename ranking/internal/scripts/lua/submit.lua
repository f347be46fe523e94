local args = ...
local boards, commit, encoding, entries = require('boards'), require('commit'), require('encoding'), require('entries')
local receipts, tables, writes = require('receipts'), require('tables'), require('writes')
local call, sub = redis.call, string.sub

local board, t, now = writes.open(args)
local players, aggregation, zero = args.players, args.aggregation, encoding.parseColumns(t.zero)
local isOpen = (not args.opensAt or now >= args.opensAt) and (not args.closesAt or now < args.closesAt)

entries.load(t, players)
local banned = call('EXISTS', board.names.bans) == 1 and call('HMGET', board.names.bans, unpack(players)) or {}
local earlierMetadata = tables.metadataOf(t, players)

-- The board's rule. Returns the entry's new columns, or false if it stays, or nil if a sum
-- overflows; and the earliest time that the entry may have.
local function aggregate(old, columns, given)
  if not old then return columns, 0 end
  local held = encoding.columnsOf(old)
  if aggregation == 'BEST' then
    if columns == held then return encoding.isEarlier(old, given or boards.nextVersion(board), given) and columns, 0 end
    return encoding.isBetter(columns, held) and columns, 0
  end
  if aggregation == 'LATEST' then return columns ~= held and not (given and given < encoding.timeOf(old)) and columns, 0 end
  return columns ~= zero and encoding.add(held, columns, zero), encoding.timeOf(old)
end

-- One for all scores, which spares the collector.
local edit = { table = t, player = false, before = false, after = false, metadata = false }

local function submit(i, given, metadata)
  local player, offered = players[i], args.columns[i]
  if offered == '' then return '!-' end
  if banned[i] then return '!B' end
  if not isOpen then return '!C' end
  if given and writes.isTooFarAhead(given, now) then return '!F' end

  local old = entries.keyOf(t, player)
  local columns, notBefore = aggregate(old, encoding.parseColumns(offered), given)
  if columns == nil then return '!O' end
  if not columns then return entries.unchanged(board, t, player, old) end
  local version = boards.nextVersion(board)
  local at = given or writes.arrivalTime(args, version)
  edit.player, edit.before, edit.metadata = player, old, metadata
  edit.after = encoding.makeKey(t, columns, at > notBefore and at or notBefore, given, version)
  return commit(board, edit)
end

local function submitWith(i, details)
  if not details.receipt then return submit(i, details.achievedAt, details.metadata) end
  local receipt, fingerprint = receipts.find(board, details.receipt), details.receipt.fingerprint
  if receipt then return sub(receipt, 1, #fingerprint) == fingerprint and sub(receipt, #fingerprint + 1) or '!K' end
  local verdict = submit(i, details.achievedAt, details.metadata)
  if sub(verdict, 1, 1) ~= '!' then receipts.keep(board, details.receipt, fingerprint .. 'P' .. t.id .. ' ' .. verdict) end
  return verdict
end

local reply = writes.run(args, board, writes.GROWS, function()
  local verdicts = args.details -- each takes its score's place
  for i = 1, #verdicts do verdicts[i] = verdicts[i] and submitWith(i, verdicts[i]) or submit(i, false, '') end
  return table.concat(verdicts)
end)
reply[#reply + 1] = earlierMetadata
return reply
