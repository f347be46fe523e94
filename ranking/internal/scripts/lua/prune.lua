local args = ...
local runs, writes = require('runs'), require('writes')
local base, room = args.board.base, 200

return writes.run(args, writes.open(args), writes.SHRINKS, function()
  for _, status in ipairs(runs.STATUSES) do
    for _, run in ipairs(runs.logged(base, status, '', args.before, room)) do
      runs.remove(base, runs.get(base, run.player, status, run.id))
      runs.tidy(base, run.player)
      room = room - 1
    end
    if room == 0 then return '+' end
  end
end)
