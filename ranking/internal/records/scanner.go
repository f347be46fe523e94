package records

import (
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

const (
	refusalLetter  = '!' // then the refusal
	replayLetter   = 'P' // then the first verdict's table and move
	tableLetter    = 'T' // then the table of the records that follow
	followerLetter = 'F' // after a verdict; then a follower's incarnation, table and move
	runLetter      = 'N' // before a move; then the run's id and key
	proposalLetter = 'Q' // the same, in place of a move
)

// ParseMessage returns the records of a message from a board's channel or history.
func ParseMessage(codec Codec, message string) ([]Record, error) {
	s := Scanner{rest: message, codec: codec}
	previous, table := s.int64(), s.table(" ")
	s.require(s.rest != "")
	var records []Record
	for s.rest != "" {
		if s.skip(tableLetter) {
			table = s.table("\n")
		}
		r := Record{Table: table, Previous: previous}
		switch r.Kind = Kind(s.letter()); r.Kind {
		case Moved, Removed, Relisted:
			r.Move, r.PlayerID, r.Note = s.move(r.Kind), s.until("\n"), ParseNote(s.until("\n"))
		case Emptied, Updated, Forgotten, Deleted, Renamed:
			r.Version = s.int64()
		default:
			s.require(false)
		}
		records, previous = append(records, r), r.Version
	}
	if s.failed {
		return nil, ErrMalformed
	}
	return records, nil
}

// Scanner reads a script's text from the start.
type Scanner struct {
	// After anything malformed, failed is set and rest is empty.
	rest   string
	failed bool
	codec  Codec
}

// Scan returns a scanner of the verdicts in text.
func Scan(codec Codec, text string) Scanner { return Scanner{rest: text, codec: codec} }

// Verdict reads the next one.
func (s *Scanner) Verdict() (v Verdict, err error) {
	if s.skip(refusalLetter) {
		v.Refusal = Refusal(s.letter())
	} else {
		if v.Replayed = s.skip(replayLetter); v.Replayed {
			v.Table = s.table(" ")
		}
		if v.IsProposal = s.skip(proposalLetter); v.IsProposal || s.skip(runLetter) {
			v.RunID, v.RunKey = s.until(" "), s.key(true)
		}
		if !v.IsProposal {
			v.Move = s.move(Kind(s.letter()))
		}
		for s.skip(followerLetter) {
			v.Followers = append(v.Followers, FollowerVerdict{Incarnation: s.until(" "), Table: s.table(" "), Move: s.move(Kind(s.letter()))})
		}
	}
	if s.failed {
		return Verdict{}, ErrMalformed
	}
	return v, nil
}

// move reads what follows the letter.
func (s *Scanner) move(kind Kind) Move {
	m := Move{Kind: kind, Version: s.int64(), OldPosition: s.int(), OldRank: s.int()}
	m.Position, m.Rank, m.Shared, m.Total, m.Groups = s.int(), s.int(), s.int(), s.int(), s.int()
	m.OldKey, m.NewKey = s.key(m.OldPosition > 0), s.key(m.Position > 0)
	s.require((m.Position > 0) == (kind != Removed) && (m.OldKey != "" || m.NewKey != ""))
	return m
}

func (s *Scanner) require(ok bool) {
	if !ok {
		s.rest, s.failed = "", true
	}
}

func (s *Scanner) letter() byte {
	if s.require(s.rest != ""); s.failed {
		return 0
	}
	letter := s.rest[0]
	s.rest = s.rest[1:]
	return letter
}

// skip reads that letter if it is next.
func (s *Scanner) skip(letter byte) bool {
	return s.rest != "" && s.rest[0] == letter && s.letter() == letter
}

func (s *Scanner) until(separator string) string {
	text, rest, found := strings.Cut(s.rest, separator)
	s.rest = rest
	s.require(found)
	return text
}

func (s *Scanner) int64() int64 {
	n, err := strconv.ParseInt(s.until(" "), 10, 64)
	s.require(err == nil)
	return n
}

func (s *Scanner) int() int { return int(s.int64()) }

func (s *Scanner) table(separator string) keys.TableID {
	id, err := keys.ParseTableID(s.until(separator))
	s.require(err == nil)
	return id
}

func (s *Scanner) key(present bool) (key string) {
	if present {
		key, s.rest = s.codec.cut(s.rest)
		s.require(s.codec.IsKey(key))
	}
	return key
}
