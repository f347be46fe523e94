package keyspace

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// stream only grows at its end and is trimmed at its start, so a copy of the struct is enough to undo a change.
type stream struct {
	entries []streamEntry
	// last outlives its entry.
	last streamID
}

type streamEntry struct {
	id    streamID
	pairs []string
}

type streamID struct{ major, minor uint64 }

var errStreamID = errors.New("ERR the stream ID is invalid, or is not above the stream's last")

func (a streamID) isBefore(b streamID) bool {
	return a.major < b.major || a.major == b.major && a.minor < b.minor
}

func (a streamID) String() string { return fmt.Sprintf("%d-%d", a.major, a.minor) }

// parseStreamID takes the minor part to use if the text has none.
func parseStreamID(text string, minor uint64) streamID {
	first, second, hasMinor := strings.Cut(text, "-")
	major, err := strconv.ParseUint(first, 10, 64)
	if err == nil && hasMinor {
		minor, err = strconv.ParseUint(second, 10, 64)
	}
	require(err == nil, errStreamID)
	return streamID{major, minor}
}

func newStream() *stream { return &stream{} }

func (*stream) kind() string { return "stream" }

func (s *stream) clone() value { return &stream{slices.Clip(s.entries), s.last} }

func (s *stream) dump(key string, to *dumper) {
	if len(s.entries) == 0 {
		to.add("XADD", key, "MAXLEN", "0", s.last.String(), "", "")
	}
	for _, e := range s.entries {
		to.add(append([]string{"XADD", key, e.id.String()}, e.pairs...)...)
	}
}

func (s *stream) countWhile(holds func(streamID) bool) int {
	return sort.Search(len(s.entries), func(i int) bool { return !holds(s.entries[i].id) })
}

func (k *Keyspace) streamToChange(key string) *stream {
	s := toChange(k, key, newStream)
	before := *s
	k.onUndo(func() { *s = before })
	return s
}

// parseTrim returns how many entries a stream is to lose, or nil without such options. Redis may keep more for a ~, but need not.
func parseTrim(rest *options) func(*stream) int {
	byLength := rest.take("MAXLEN")
	if !byLength && !rest.take("MINID") {
		return nil
	}
	rest.take("~")
	if byLength {
		length := int(parseInt(rest.next()))
		require(length >= 0, errNumber)
		return func(s *stream) int { return max(0, len(s.entries)-length) }
	}
	oldest := parseStreamID(rest.next(), 0)
	return func(s *stream) int { return s.countWhile(func(id streamID) bool { return id.isBefore(oldest) }) }
}

func xadd(k *Keyspace, args []string) any {
	rest := options(args[1:])
	excess := parseTrim(&rest)
	id := parseStreamID(rest.next(), 0)
	require(len(rest) > 0 && len(rest)%2 == 0, errSyntax)
	s := k.streamToChange(args[0])
	require(s.last.isBefore(id), errStreamID)
	s.entries, s.last = append(s.entries, streamEntry{id, slices.Clone(rest)}), id
	if excess != nil {
		s.entries = s.entries[excess(s):]
	}
	return id.String()
}

func xtrim(k *Keyspace, args []string) any {
	rest := options(args[1:])
	excess := parseTrim(&rest)
	rest.end()
	count := excess(toRead(k, args[0], newStream))
	if count > 0 {
		s := k.streamToChange(args[0])
		s.entries = s.entries[count:]
	}
	return integer(count)
}

func xlen(k *Keyspace, args []string) any { return integer(len(toRead(k, args[0], newStream).entries)) }

// streamBound is a [bound] for ids.
func streamBound(text string, isUpper bool) func(streamID) bool {
	if text == "-" || text == "+" {
		return func(streamID) bool { return text == "+" }
	}
	text, excluded := strings.CutPrefix(text, "(")
	end := parseStreamID(text, math.MaxUint64*uint64(oneIf(isUpper)))
	return func(id streamID) bool { return id.isBefore(end) || id == end && excluded != isUpper }
}

func xrange(reversed bool) func(*Keyspace, []string) any {
	return func(k *Keyspace, args []string) any {
		lower, upper, walk := args[1], args[2], slices.All[[]streamEntry]
		if reversed {
			lower, upper, walk = upper, lower, slices.Backward[[]streamEntry]
		}
		count, rest := int64(math.MaxInt64), options(args[3:])
		if rest.take("COUNT") {
			count = parseInt(rest.next())
		}
		rest.end()
		require(count > 0, errNumber)

		s := toRead(k, args[0], newStream)
		from, to := s.countWhile(streamBound(lower, false)), s.countWhile(streamBound(upper, true))
		var found []any
		for _, e := range walk(s.entries[from:max(from, to)]) {
			if found = append(found, e.reply()); int64(len(found)) == count {
				break
			}
		}
		return found
	}
}

func (e streamEntry) reply() any {
	pairs := make([]any, len(e.pairs))
	for i, word := range e.pairs {
		pairs[i] = word
	}
	return []any{e.id.String(), pairs}
}
