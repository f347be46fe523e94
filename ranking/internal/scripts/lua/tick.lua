local args = ...
local writes = require('writes')

return writes.run(args, writes.open(args), writes.SHRINKS, function() end)
