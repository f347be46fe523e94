local args = ...
local int, spanBytes = require('int'), require('spanBytes')
local STEP_BYTES, MESSAGES_AT_ONCE = 262144, 8

local function versionOf(entry) return tonumber(string.sub(entry[1], 1, -3)) end
local function versionBefore(entry) return tonumber(string.match(string.sub(entry[2][2], 1, 20), '^%d+')) or versionOf(entry) - 1 end

local oldest = redis.call('XRANGE', args.history, '-', '+', 'COUNT', '1')[1]
if not oldest then return {} end
local reply = { versionBefore(oldest) }
if reply[1] > args.wanted then return reply end

local upTo, measured = args.upTo, 0
while upTo > args.after do
  local found = redis.call('XREVRANGE', args.history, int(upTo), int(args.after + 1), 'COUNT', int(MESSAGES_AT_ONCE))
  for _, entry in ipairs(found) do
    local n, version, bytes = #reply, versionOf(entry), #entry[2][2]
    if n > 1 and reply[n] + bytes <= spanBytes then
      reply[n - 2], reply[n] = versionBefore(entry), reply[n] + bytes
    elseif version <= args.wanted or measured >= STEP_BYTES then
      return reply
    else
      reply[n + 1], reply[n + 2], reply[n + 3] = versionBefore(entry), version, bytes
    end
    upTo, measured = version - 1, measured + bytes
  end
  if #found < MESSAGES_AT_ONCE then break end
end
return reply
