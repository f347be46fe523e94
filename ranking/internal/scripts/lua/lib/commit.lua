-- The one way in which an entry changes. It takes the board and an edit:
--   table, player
--   before, after   the keys of the shown entry, either or both absent; a new key is made for boards.nextVersion
--   hidden          the key that a ban now hides, or false to drop the hidden one; absent leaves it
--   metadata        the entry's from now on, empty for none; absent leaves it
-- It returns the move, or nothing if no shown entry is touched; or '!' and a letter if a projection refuses.
--
-- A projection is a function of the board and the edit, which only reads, as Redis does not roll back. It returns
-- nothing, or a function that writes and is handed entries.apply, or nil and the letter of a refusal.
-- Only a score or a correction may be refused. The caller may reuse the edit, so a projection keeps no hold of it.
local entries, projections = require('entries'), require('projections')

return #projections == 0 and entries.apply or function(board, edit)
  local planned = {}
  for _, plan in ipairs(projections) do
    local write, refusal = plan(board, edit)
    if refusal then return '!' .. refusal end
    planned[#planned + 1] = write
  end
  local move = entries.apply(board, edit)
  for _, write in ipairs(planned) do write(entries.apply) end
  return move
end
