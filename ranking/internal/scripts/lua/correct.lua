local args = ...
local boards, commit, encoding, entries = require('boards'), require('commit'), require('encoding'), require('entries')
local tables, writes = require('tables'), require('writes')

local board, t, now = writes.open(args)
local player = args.player
local earlierMetadata = tables.metadataOf(t, { player })

local reply = writes.run(args, board, writes.GROWS, function()
  local old, columns, given = entries.keyOf(t, player), encoding.parseColumns(args.columns), args.achievedAt
  if redis.call('HEXISTS', board.names.bans, player) == 1 then return '!B' end
  if given and writes.isTooFarAhead(given, now) then return '!F' end
  if not old and not given and t.period ~= args.current.index then return '!A' end
  if args.keepsTiebreakers then
    if not old then return '!T' end
    columns = string.sub(columns, 1, 8) .. string.sub(encoding.columnsOf(old), 9)
  end
  local earlier = old and earlierMetadata[1] or ''
  local metadata = args.metadata or earlier
  given = given or old and encoding.timeOf(old)

  local staysInPlace = old and columns == encoding.columnsOf(old) and given == encoding.timeOf(old)
  if staysInPlace and metadata == earlier then return entries.unchanged(board, t, player, old) end
  local version = boards.nextVersion(board)
  local new = staysInPlace and old or encoding.makeKey(t, columns, given or writes.arrivalTime(args, version), given, version)
  return commit(board, { table = t, player = player, before = old, after = new, metadata = metadata })
end)
reply[#reply + 1] = earlierMetadata
return reply
