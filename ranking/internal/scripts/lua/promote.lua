local args = ...
local leagues, writes = require('leagues'), require('writes')

return writes.run(args, writes.open(args), writes.GROWS, function() leagues.setDivision(args.board.base, args.player, args.division) end)
