-- Segments: a player's present values, and the table of each value, whose scope is "name=value".
-- Such a table has only an order. Its keys and metadata are the whole table's.
local scopes = require('scopes')
local call, find, gmatch, sub = redis.call, string.find, string.gmatch, string.sub
local segments = {}

-- Sets some of the values of a player who has that listing. Returns the new listing.
function segments.assign(board, player, earlier, values)
  local listing = earlier
  for _, segment in ipairs(values) do
    local start = segment.name .. '='
    local wanted = segment.value == '' and '' or start .. segment.value .. '\t'
    local from = find('\t' .. listing, '\t' .. start, 1, true)
    listing = from and sub(listing, 1, from - 1) .. wanted .. sub(listing, find(listing, '\t', from, true) + 1) or listing .. wanted
  end
  if listing == earlier then return listing end
  local key = board.target.layout.values
  if listing == '' then call('HDEL', key, player) else call('HSET', key, player, listing) end
  return listing
end

local function lists(listing, scope) return find('\t' .. listing, '\t' .. scope .. '\t', 1, true) end

-- Leaves in edit.shifts what became of the entry in each table.
function segments.project(board, edit)
  local was, is, shifts = edit.before and edit.earlierListing or '', edit.after and edit.listing or '', {}
  local function shift(scope, before, after)
    local t = scopes.open(board, edit.table, scope)
    local from, to = scopes.move(board, t, edit.player, before, after, edit.note, edit.isRelisting)
    shifts[#shifts + 1] = { table = t, before = before, after = after, from = from, to = to }
  end
  if was ~= is then
    for scope in gmatch(was, '[^\t]+') do
      if not lists(is, scope) then shift(scope, edit.before, false) end
    end
  end
  for scope in gmatch(is, '[^\t]+') do shift(scope, (was == is or lists(was, scope)) and edit.before, edit.after) end
  edit.shifts = shifts
end

return segments
