-- A profile is its name as JSON, a line break, and its metadata; either may be empty.
local args = ...
local int, window = require('int'), require('window')
local call, sub = redis.call, string.sub
local STAMPS_MILLIS = '60000' -- outlasts the window of any earlier edit

if window.isMissed(args) then return window.REFUSAL end
local stored = call('GET', args.key) or '\n'
local split = string.find(stored, '\n', 1, true)
local name, metadata = sub(stored, 1, split - 1), sub(stored, split + 1)

local stamps = call('HMGET', args.stamps, 'name', 'metadata')
local function isLatest(i) return not stamps[i] or args.stamp > tonumber(stamps[i]) end
local setsName, setsMetadata = isLatest(1) and args.name, isLatest(2) and args.metadata

local profile = (setsName or name) .. '\n' .. (setsMetadata or metadata)
if #profile <= #stored then call('DEL', args.key) end -- first, as a full Redis never refuses a delete
if profile ~= '\n' then call('SET', args.key, profile) end
if setsName then call('HSET', args.stamps, 'name', int(args.stamp)) end
if setsMetadata then call('HSET', args.stamps, 'metadata', int(args.stamp)) end
call('PEXPIRE', args.stamps, STAMPS_MILLIS)
return { 'ok', (args.name or name) .. '\n' .. (args.metadata or metadata) }
