-- A profile is its name as JSON, a line break, and its metadata; either may be empty.
local args = ...
local int, window = require('int'), require('window')
local call, sub = redis.call, string.sub
local STAMPS_MILLIS = '60000' -- outlasts the window of any earlier edit

-- Notes in the edit what it stores, and returns the profile as it would be had the edit come last.
local function plan(edit)
  local stored = call('GET', edit.key) or '\n'
  local split = string.find(stored, '\n', 1, true)
  local name, metadata = sub(stored, 1, split - 1), sub(stored, split + 1)
  local stamps = call('HMGET', edit.stamps, 'name', 'metadata')
  local function isLatest(i) return not stamps[i] or edit.stamp > tonumber(stamps[i]) end
  edit.setsName, edit.setsMetadata = isLatest(1) and edit.name, isLatest(2) and edit.metadata
  edit.profile = (edit.setsName or name) .. '\n' .. (edit.setsMetadata or metadata)
  edit.grows = #edit.profile > #stored
  return (edit.name or name) .. '\n' .. (edit.metadata or metadata)
end

local function store(edit)
  if not edit.grows then call('DEL', edit.key) end -- first, as a full Redis never refuses a delete
  if edit.profile ~= '\n' then call('SET', edit.key, edit.profile) end
  if edit.setsName then call('HSET', edit.stamps, 'name', int(edit.stamp)) end
  if edit.setsMetadata then call('HSET', edit.stamps, 'metadata', int(edit.stamp)) end
  call('PEXPIRE', edit.stamps, STAMPS_MILLIS)
end

if window.isMissed(args) then return window.REFUSAL end
local reply = { 'ok' }
for i, edit in ipairs(args.edits) do reply[i + 1] = plan(edit) end
-- A full Redis can refuse only the first write, so those that grow go first.
for _, grows in ipairs({ true, false }) do
  for _, edit in ipairs(args.edits) do
    if edit.grows == grows then store(edit) end
  end
end
return reply
