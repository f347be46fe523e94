local args = ...
local encoding, states, tables, time = require('encoding'), require('states'), require('tables'), require('time')
local profiles = require('profiles')
local call, max, min = redis.call, math.max, math.min

local state = call('HMGET', states.find(args.state), 'revision', 'version', 'period')
if not state[1] then return {} end
local t = tables.openToRead(args.table, args.scope)
local total = t.total

local function notesOf(players)
  local notes = tables.metadataOf(t, players)
  if not args.listings then return notes end
  local listings = call('HMGET', args.listings, unpack(players))
  for i = 1, #players do notes[i] = (listings[i] or '') .. (notes[i] or '') end
  return notes
end

local function among(players)
  if #players == 0 then return {} end
  local found, keys, notes = {}, encoding.keysOf(t, players), notesOf(players)
  for i = 1, #players do
    local n, key, rank, shared = 5 * i, keys[i], 0, 0
    local position = key and encoding.positionOf(t, key, players[i])
    if position then rank, shared = tables.ranksAt(t, position, key) end
    found[n - 4] = position and key or ''
    found[n - 3] = position or 0
    found[n - 2] = rank
    found[n - 1] = shared
    found[n] = notes[i] or ''
  end
  found[#found + 1] = profiles.of(args.profileKey, players)
  return found
end

local function slice(first, last)
  if first > last then return { first } end
  local rows = encoding.rowsBetween(t, first, last)
  local rank, shared = tables.ranksAt(t, first, t.style ~= 'UNIQUE' and encoding.keyIn(t, rows, 1))
  local hasNotes = t.hasMetadata or args.listings
  if not hasNotes and args.profileKey == '' then return { first, rank, shared, encoding.pack(rows) } end
  local players = encoding.playersIn(t, rows)
  return { first, rank, shared, encoding.pack(rows), hasNotes and notesOf(players) or '', profiles.of(args.profileKey, players) }
end

local function page(q)
  local first = 1 + (q.afterKey ~= '' and encoding.countBefore(t, q.afterKey, q.afterPlayer, true) or min(q.offset, total))
  local last = q.beforeKey ~= '' and encoding.countBefore(t, q.beforeKey, q.beforePlayer, false) or total
  if q.fromEnd then return slice(max(first, last - q.size + 1), last) end
  return slice(first, min(last, first + q.size - 1))
end

local function around(q)
  local key = encoding.keysOf(t, { q.player })[1]
  local position = key and encoding.positionOf(t, key, q.player)
  if not position then return {} end
  local first = max(1, min(position - math.floor(q.size / 2), total - q.size + 1))
  return slice(first, min(total, first + q.size - 1))
end

local function rankOf(q)
  local columns = encoding.parseColumns(q.columns)
  if t.style == 'DENSE' then return { call('ZLEXCOUNT', t.groups, '-', '(' .. columns) + 1 } end
  return { (t.style == 'SHARED' and encoding.countBetter or encoding.countNotWorse)(t, columns) + 1 }
end

local function count(q)
  local above = q.best ~= '' and encoding.countBetter(t, encoding.parseColumns(q.best)) or 0
  return { max(0, (q.worst ~= '' and encoding.countNotWorse(t, encoding.parseColumns(q.worst)) or total) - above) }
end

local reply = { tonumber(state[1]), tonumber(state[2]), time, total, tonumber(state[3]), among(args.players) }

local function answer(questions, how)
  for i = 1, #questions do reply[#reply + 1] = how(questions[i]) end
end

answer(args.pages, page)
answer(args.arounds, around)
answer(args.ranksOf, rankOf)
answer(args.counts, count)
return reply
