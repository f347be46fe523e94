local args = ...
local int, spanBytes = require('int'), require('spanBytes')
-- Each message costs Redis about as much again as MESSAGE_BYTES of text do.
local STEP_BYTES, MESSAGE_BYTES, SHORT_MESSAGES_AT_ONCE = 1048576, 512, 8

local function versionOf(entry) return tonumber(string.sub(entry[1], 1, -3)) end
local function versionBefore(entry) return tonumber(string.match(string.sub(entry[2][2], 1, 20), '^%d+')) or versionOf(entry) - 1 end

local oldest = redis.call('XRANGE', args.history, '-', '+', 'COUNT', '1')[1]
if not oldest then return {} end
local reply = { versionBefore(oldest) }
if reply[1] > args.wanted then return reply end

local upTo, measured, count = args.upTo, 0, 1
while upTo > args.after do
  local found = redis.call('XREVRANGE', args.history, int(upTo), int(args.after + 1), 'COUNT', int(count))
  if #found == 0 then break end
  for _, entry in ipairs(found) do
    local n, version, bytes = #reply, versionOf(entry), #entry[2][2]
    if n > 1 and reply[n] + bytes <= spanBytes then
      reply[n - 2], reply[n] = versionBefore(entry), reply[n] + bytes
    elseif version <= args.wanted or measured >= STEP_BYTES then
      return reply
    else
      reply[n + 1], reply[n + 2], reply[n + 3] = versionBefore(entry), version, bytes
    end
    upTo, measured = version - 1, measured + bytes + MESSAGE_BYTES
    count = bytes < spanBytes and SHORT_MESSAGES_AT_ONCE or 1
  end
end
return reply
