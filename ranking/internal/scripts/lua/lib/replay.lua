-- Works out the entries that a player's counted runs give, a page of runs in each call.
-- A part is a table that the judged run acts on. Its key is the entry's so far, and setBy the id of the run that last changed it.
local encoding, rule, runs = require('encoding'), require('rule'), require('runs')
local FOLDS_PER_CALL = 800
local replay = {}

-- Returns false if a sum overflows.
local function fold(part, run)
  if run.id < part.first or not string.find(run.takers, part.taker, 1, true) then return true end
  local t, at, arrival = part.table, encoding.timeOf(run.key), runs.arrivalOf(run.id)
  local columns, notBefore = rule(part.aggregation, t.zero, part.key, encoding.columnsOf(run.key), at, run.isTimed and at)
  if columns then part.key, part.setBy = encoding.makeKey(t, columns, math.max(at, notBefore), false, arrival), run.id end
  return columns ~= nil
end

-- Takes the judged run with its new status, which is not stored yet. Returns where to go on from, false at the end, or nil on overflow.
function replay.page(base, parts, judged, from, before)
  local size = math.ceil(FOLDS_PER_CALL / (#parts + 1))
  local page = runs.ofPlayer(base, judged.player, 'C', from, before, size)
  local further = #page == size and page[size].id .. '~'
  if judged.status == 'C' and judged.id >= string.sub(from, 1, #judged.id) and (not further or judged.id < page[size].id) then
    local place = #page + 1
    while place > 1 and page[place - 1].id > judged.id do place = place - 1 end
    table.insert(page, place, judged)
  end
  for _, run in ipairs(page) do
    if run.id ~= judged.id or judged.status == 'C' then
      for _, part in ipairs(parts) do
        if not fold(part, run) then return nil end
      end
    end
  end
  return further
end

return replay
