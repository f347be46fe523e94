local args = ...
local boards, commit, encoding, entries = require('boards'), require('commit'), require('encoding'), require('entries')
local profiles, receipts, rule = require('profiles'), require('receipts'), require('rule')
local tables, writes = require('tables'), require('writes')

local board, t, now = writes.open(args)
local players, aggregation, zero = args.players, args.aggregation, encoding.parseColumns(t.zero)
local isOpen = writes.isOpen(args, now)

entries.load(t, players)
local banned, earlierMetadata = boards.bannedAmong(board, players), tables.metadataOf(t, players)

-- One for all scores, which spares the collector.
local edit = { table = t, player = false, before = false, after = false, metadata = false }

local function submit(i, given, metadata)
  local player, offered = players[i], args.columns[i]
  local refusal = writes.refusalOf(offered, banned[i], isOpen, given, now)
  if refusal then return refusal end

  local old, version = entries.keyOf(t, player), boards.nextVersion(board)
  local columns, notBefore = rule(aggregation, zero, old, encoding.parseColumns(offered), given or version, given)
  if columns == nil then return '!O' end
  if not columns then return entries.unchanged(board, t, player, old) end
  local at = given or writes.arrivalTime(args, version)
  edit.player, edit.before, edit.metadata = player, old, metadata
  edit.after = encoding.makeKey(t, columns, at > notBefore and at or notBefore, given, version)
  return commit(board, edit)
end

local reply = writes.run(args, board, writes.GROWS, function() return receipts.submitEach(board, args.details, submit) end)
reply[#reply + 1] = earlierMetadata
reply[#reply + 1] = profiles.of(args.profileKey, players)
return reply
