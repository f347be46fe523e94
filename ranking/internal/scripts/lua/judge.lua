local args = ...
local boards, commit, entries, finals = require('boards'), require('commit'), require('entries'), require('finals')
local replay, runs, starts, writes = require('replay'), require('runs'), require('starts'), require('writes')
local call, base, player, id = redis.call, args.board.base, args.player, args.id

local source = writes.open(args)

-- Also returns a stamp of all that a replay depends on, but for runs that arrive meanwhile: those come after its last page.
local function partsToReplay()
  local parts, stamp = {}, call('HGET', base .. 'runners', player) or ''
  for n, board in ipairs({ source, unpack(args.followers) }) do
    local t = board.target.table
    local first, entry = starts.of(board.names.base, t.id, player)
    if args.acts[n] and first and first <= id and not finals.has(board) then
      local key, metadata = starts.entryIn(t, entry)
      parts[#parts + 1] = {
        board = board, table = t, aggregation = board.target.layout.aggregation, taker = runs.markOf(board) .. t.id .. ' ',
        first = first, key = key, metadata = metadata, setBy = '',
      }
      stamp = stamp .. parts[#parts].taker .. first
    end
  end
  return parts, stamp
end

-- Takes up the earlier calls' work if it still holds. Returns the id to go on from.
local function resume(parts, stamp)
  local from = id
  for n, part in ipairs(parts) do
    local held = stamp == args.stamp and args.held[n]
    if held then part.key, part.setBy = held.key ~= '' and held.key, held.setBy end
    if part.first < from then from = part.first end
  end
  return stamp == args.stamp and args.from or from
end

local function store(part)
  local board, t, key = part.board, part.table, part.key
  local shown, hidden = entries.keyOf(t, player), call('HGET', t.hidden, player)
  if key == (shown or hidden) then return end
  local isBanned = boards.excludes(board, player)
  local edit = { table = t, player = player, before = shown, after = not isBanned and key, hidden = isBanned and key or false }
  edit.metadata = part.setBy == '' and part.metadata or select(2, runs.notesOf(base, part.setBy))
  edit.listing = not key and '' or not (shown or hidden) and (call('HGET', args.layout.values, player) or '')
  commit(board, edit)
end

local progress
local reply = writes.run(args, source, args.status == 'C', function()
  local run = runs.get(base, player, 'C', id) or runs.get(base, player, 'P', id) or runs.get(base, player, 'V', id)
  if not run then return '!N' end
  local judged = { id = id, player = player, status = args.status, key = run.key, isTimed = run.isTimed, takers = run.takers }
  local changesCount, parts, stamp = (run.status == 'C') ~= (args.status == 'C'), {}, ''
  if changesCount then parts, stamp = partsToReplay() end
  local further = #parts > 0 and replay.page(base, parts, judged, resume(parts, stamp), args.before)
  if further == nil then return '!O' end
  if further then
    progress = { stamp, further }
    for n, part in ipairs(parts) do progress[n + 2] = { part.key or '', part.setBy } end
    return '+'
  end

  for _, part in ipairs(parts) do store(part) end
  local _, metadata = runs.notesOf(base, id)
  runs.remove(base, run)
  runs.put(base, judged, args.reason, metadata)
  if changesCount then call('HINCRBY', base .. 'runners', player, '1') end
end)
reply[#reply + 1] = progress
return reply
