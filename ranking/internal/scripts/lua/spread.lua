local args = ...
local boards, commit, encoding, entries = require('boards'), require('commit'), require('encoding'), require('entries')
local listings, reassign, receipts, rule = require('listings'), require('reassign'), require('receipts'), require('rule')
local attempts, events, finals = require('attempts'), require('events'), require('finals')
local profiles, segments, tables, writes = require('profiles'), require('segments'), require('tables'), require('writes')

local source, _, now = writes.open(args)
local players, family, keeping = args.players, { source, unpack(args.followers) }, args.keeping
local values, valuesOf = redis.call('HMGET', args.layout.values, unpack(players)), {}
for i = 1, #players do valuesOf[players[i]] = values[i] or '' end

-- What each board knows before the first score, and room for its plan of each.
local parts, lastInstant = {}, math.huge
for n, board in ipairs(family) do
  local target = board.target
  entries.load(target.table, players)
  listings.load(board, target.table, players)
  lastInstant = math.min(lastInstant, target.current.finish - 1)
  parts[n] = {
    board = board, table = target.table, banned = boards.bannedAmong(board, players),
    isOpen = writes.isOpen(target.layout, now) and not finals.has(board),
    aggregation = target.layout.aggregation, earlierMetadata = tables.metadataOf(target.table, players),
    takes = false, old = false, columns = false, notBefore = 0,
    -- A follower is named by the end of its base, which no other board has.
    heading = n == 1 and '' or 'F' .. string.match(board.names.base, '(%d+):$') .. ' ' .. target.table.id .. ' ',
  }
end

-- Returns the first instant that is new to every board, and makes it the least version of each one's next move.
local function nextInstant()
  local instant = keeping and attempts.nextArrival(source) or 0
  for n = 1, #family do instant = math.max(instant, boards.nextVersion(family[n])) end
  for n = 1, #family do family[n].floor = instant end
  return instant
end

local function submit(i, given, metadata)
  local player, offered, extras = players[i], args.columns[i], args.extras[i]
  local refusal = writes.refusalOf(offered, parts[1].banned[i], parts[1].isOpen, given, now)
  local proposals
  if keeping and not refusal then refusal, proposals = attempts.refusalOf(family, keeping, player, extras and extras.isProposal) end
  if refusal then return refusal end

  local instant = nextInstant()
  local at = given or math.min(instant, lastInstant)
  for n, part in ipairs(parts) do
    part.takes, part.columns = part.isOpen and not part.banned[i] and not (extras and extras.isOutside[n]), false
    if part.takes then
      part.old = entries.keyOf(part.table, player)
      part.columns, part.notBefore = rule(part.aggregation, part.table.zero, part.old, offered, at, given)
      if part.columns == nil then return '!O' end
    end
  end

  local earlier, verdict, span = valuesOf[player], '', extras and extras.span
  local listing = extras and segments.assign(source, player, earlier, extras.values) or earlier
  valuesOf[player], values[i] = listing, listing
  if keeping then
    local run = { player = player, isTimed = given, key = encoding.makeKey(args.table, offered, at, given, instant) }
    verdict = attempts.keep(parts, run, instant, metadata, proposals)
    if proposals and args.layout.events then events.announceProposal(source, run, instant, span) end
  end
  for _, part in ipairs(parts) do
    local board, t = part.board, part.table
    if proposals then
      if listing ~= earlier then reassign(board, player, listing) end
    elseif part.columns then
      local after = encoding.makeKey(t, part.columns, math.max(at, part.notBefore), given, instant)
      local edit = {
        table = t, player = player, before = part.old, after = after, metadata = metadata, listing = listing, cause = 'score', span = span,
      }
      verdict = verdict .. part.heading .. commit(board, edit)
    else
      if part.takes or listing ~= earlier then reassign(board, player, listing) end
      if part.takes then verdict = verdict .. part.heading .. entries.unchanged(board, t, player, part.old) end
    end
  end
  return verdict
end

local reply = writes.run(args, source, writes.GROWS, function()
  local text = receipts.submitEach(source, args.details, submit)
  -- A receipt holds no value, as replies outlast an erasure. A replay shows those of the entry in its table.
  for i, verdict in ipairs(args.details) do
    local period = string.match(verdict, '^P(%S+)')
    if period then values[i] = listings.of(source, { id = period }, players[i]) end
  end
  return text
end)
local followers = {}
for n, board in ipairs(args.followers) do followers[n] = { board.version, board.target.table.total, parts[n + 1].earlierMetadata } end
reply[5], reply[6], reply[7], reply[8] = parts[1].earlierMetadata, values, followers, profiles.of(args.profileKey, players)
return reply[1] == 'ok' and reply or { reply[1] }
