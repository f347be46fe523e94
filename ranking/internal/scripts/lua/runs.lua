local args = ...
local runs, starts, states = require('runs'), require('starts'), require('states')
local call, base, player, from = redis.call, args.base, args.player, args.from

if call('HEXISTS', states.find(args.state), 'revision') == 0 then return {} end
if args.publicPeriod then
  from = call('HEXISTS', args.bans, player) == 0 and starts.of(base, args.publicPeriod, player)
  if not from then return { {} } end
end

local found = {}
for _, status in ipairs(args.statuses) do
  local some = player and runs.ofPlayer(base, player, status, from, args.before, args.count, true)
    or runs.logged(base, status, from, args.before, args.count, true)
  for _, run in ipairs(some) do found[#found + 1] = run end
end
table.sort(found, function(a, b) return a.id > b.id end)

local rows = {}
for i = 1, math.min(#found, args.count) do
  local run = player and found[i] or runs.get(base, found[i].player, found[i].status, found[i].id)
  rows[i] = { run.id, run.player, run.status, run.key, run.takers, runs.notesOf(base, run.id) }
end
return { rows }
