local args = ...
local boards, commit, encoding, entries = require('boards'), require('commit'), require('encoding'), require('entries')
local finals, listings, starts = require('finals'), require('listings'), require('starts')
local tables, writes = require('tables'), require('writes')
local call = redis.call

local board, t, now = writes.open(args)
local player, layout = args.player, args.layout

local reply = writes.run(args, board, writes.GROWS, function()
  local old, columns, given = entries.keyOf(t, player), encoding.parseColumns(args.columns), args.achievedAt
  if finals.has(board) then return '!Z' end
  if boards.excludes(board, player) then return '!B' end
  if args.ifAchievedAt and (not old or encoding.timeOf(old) ~= args.ifAchievedAt) then return '!X' end
  if given and writes.isTooFarAhead(given, now) then return '!F' end
  if not old and not given and t.period ~= args.current.index then return '!A' end
  if args.keepsTiebreakers then
    if not old then return '!T' end
    columns = string.sub(columns, 1, 8) .. string.sub(encoding.columnsOf(old), 9)
  end
  starts.drop(board, t, player)
  local earlier = old and tables.metadataOf(t, { player })[1] or ''
  local metadata = args.metadata or earlier
  given = given or old and encoding.timeOf(old)

  local staysInPlace = old and columns == encoding.columnsOf(old) and given == encoding.timeOf(old)
  if staysInPlace and metadata == earlier then return entries.unchanged(board, t, player, old) end
  local version = boards.nextVersion(board)
  local new = staysInPlace and old or encoding.makeKey(t, columns, given or writes.arrivalTime(args, version), given, version)
  local listing = not old and layout and (call('HGET', layout.values, player) or '')
  return commit(board, { table = t, player = player, before = old, after = new, metadata = metadata, listing = listing })
end)
reply[#reply + 1] = (layout and listings.of(board, t, player) or '') .. (tables.metadataOf(t, { player })[1] or '')
return reply
