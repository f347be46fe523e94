-- When a board was last reset, so that a caller who has not seen that can be refused.
local int = require('int')
local call = redis.call
local FENCE_REVISIONS = 2 ^ 48 + 2 -- as in listing.go; other revisions are versions
local resets = {}

function resets.note(board, version)
  call('HDEL', board.state, 'resetAt') -- first, as a full Redis never refuses a delete
  call('HSET', board.state, 'resetAt', int(version), 'resetsNoted', call('HGET', board.state, 'resets'))
end

-- The first release only counts its resets. Each changes the revision, so none is later than that.
-- Whoever is about to change the revision calls this first, while it still tells.
function resets.last(board)
  local stored = call('HMGET', board.state, 'resets', 'resetsNoted', 'resetAt')
  if stored[1] == (stored[2] or '0') then return tonumber(stored[3] or '0') end
  local revision = tonumber(board.revision)
  local latest = revision < FENCE_REVISIONS and board.version or revision
  resets.note(board, latest)
  return latest
end

-- Returns the refusal, if any, of a caller who saw that version. After the clock was set back, a time can lie ahead of the board.
function resets.refusalOf(board, seen)
  if not seen then return nil end
  local function isSince(version) return seen.version < version and version <= board.version end
  return seen.version > board.version and '!V' or isSince(seen.createdAt) and '!I' or isSince(resets.last(board)) and '!S' or nil
end

return resets
