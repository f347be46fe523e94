local args = ...
local int = require('int')

local pattern = string.gsub(args.start, '([%*%?%[\\])', '\\%1') .. '*'
-- A user may lack SCAN.
local page = redis.pcall('SCAN', args.cursor, 'MATCH', pattern, 'COUNT', int(args.count))
if not page or page.err then return { '0', 0 } end
for _, key in ipairs(page[2]) do redis.call('UNLINK', key) end
return { page[1], #page[2] }
