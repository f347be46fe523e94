-- The one way in which an entry changes. It takes the board and an edit:
--   table, player   the table is a period's whole one
--   before, after   the keys of the shown entry, either or both absent; a new key is made for boards.nextVersion
--   hidden          the key that a ban now hides, or false to drop the hidden one; absent leaves it
--   metadata        the entry's from now on, empty for none; absent leaves it
--   listing         likewise, as listings.lua describes it
--   isRelisting     set if only the listing changes
--   cause           'score' or 'erasure', for those
--   span            a score's own, for the events that it causes
-- It returns the move, or nothing if no shown entry is touched.
--
-- Each projection is then called with the board and the edit, and keeps other tables in step. It cannot refuse, as
-- Redis does not roll back. By then the edit has its listing, earlierListing, note, the instant of the step, and if
-- a shown entry is touched, the positions that it moved from and to, or 0.
-- Without projections, commit is entries.apply itself; see variant.go.
local boards, entries, listings = require('boards'), require('entries'), require('listings')
local projections, tables = require('projections'), require('tables')

return function(board, edit)
  local t, player = edit.table, edit.player
  edit.instant, edit.earlierListing = boards.nextVersion(board), listings.replace(board, t, player, edit.listing)
  edit.listing = edit.listing or edit.earlierListing
  edit.note = edit.after and edit.listing .. (edit.metadata or tables.metadataOf(t, { player })[1] or '')
  local move, from, to = entries.apply(board, edit)
  edit.from, edit.to = from, to
  for i = 1, #projections do projections[i](board, edit) end
  return move
end
