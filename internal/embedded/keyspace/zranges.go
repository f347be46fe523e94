package keyspace

import (
	"slices"
	"strings"
)

// bound reads one end of a range. It returns a test of whether an item lies before that end.
type bound func(text string, isUpper bool) func(scored) bool

func scoreBound(text string, isUpper bool) func(scored) bool {
	text, excluded := strings.CutPrefix(text, "(")
	score := parseScore(text)
	return func(s scored) bool { return s.score < score || s.score == score && excluded != isUpper }
}

func memberBound(text string, isUpper bool) func(scored) bool {
	if text == "-" || text == "+" {
		return func(scored) bool { return text == "+" }
	}
	excluded := strings.HasPrefix(text, "(")
	require(excluded || strings.HasPrefix(text, "["), errSyntax)
	return func(s scored) bool { return s.member < text[1:] || s.member == text[1:] && excluded != isUpper }
}

// span is the items from one index up to another.
type span struct{ from, to int }

func (s span) len() int { return max(0, s.to-s.from) }

func (s span) mirrored(total int) span { return span{total - s.to, total - s.from} }

func (z *zset) between(by bound, lower, upper string) span {
	return span{z.countWhile(by(lower, false)), z.countWhile(by(upper, true))}
}

// indexes reads Redis's pair, in which the last is included and a negative one counts from the end.
func indexes(total int, first, last string) span {
	index := func(text string) int {
		i := int(parseInt(text))
		if i < 0 {
			i += total
		}
		return i
	}
	return span{max(0, index(first)), min(total-1, index(last)) + 1}
}

func zcount(by bound) func(*Keyspace, []string) any {
	return func(k *Keyspace, args []string) any {
		return integer(toRead(k, args[0], newZset).between(by, args[1], args[2]).len())
	}
}

type rangeOptions struct {
	by                   bound // nil for indexes
	reversed, withScores bool
	offset, count        int // a negative count is no limit
}

func parseRangeOptions(rest options) rangeOptions {
	o := rangeOptions{count: -1}
	for len(rest) > 0 {
		switch strings.ToUpper(rest.next()) {
		case "BYSCORE":
			o.by = scoreBound
		case "BYLEX":
			o.by = memberBound
		case "REV":
			o.reversed = true
		case "WITHSCORES":
			o.withScores = true
		case "LIMIT":
			o.offset, o.count = int(parseInt(rest.next())), int(parseInt(rest.next()))
			require(o.by != nil && o.offset >= 0, errSyntax)
		default:
			panic(errSyntax)
		}
	}
	return o
}

// zrange returns ZRANGE, or an older command that implies some of its options.
func zrange(implied ...string) func(*Keyspace, []string) any {
	return func(k *Keyspace, args []string) any {
		o, z := parseRangeOptions(slices.Concat(implied, args[3:])), toRead(k, args[0], newZset)
		total := z.order.Len()
		var wanted span // counted in the direction of reading
		switch {
		case o.by == nil:
			wanted = indexes(total, args[1], args[2])
		case o.reversed:
			wanted = z.between(o.by, args[2], args[1]).mirrored(total)
		default:
			wanted = z.between(o.by, args[1], args[2])
		}
		wanted.from += min(o.offset, total)
		if o.count >= 0 {
			wanted.to = wanted.from + min(o.count, wanted.len())
		}
		return z.items(wanted, o)
	}
}

func (z *zset) items(wanted span, o rangeOptions) []any {
	left, walk, first := wanted.len(), z.order.Ascend, wanted.from
	if left == 0 {
		return nil
	}
	if o.reversed {
		walk, first = z.order.Descend, z.order.Len()-1-first
	}
	found := make([]any, 0, left)
	walk(z.at(first), func(s scored) bool {
		if found = append(found, s.member); o.withScores {
			found = append(found, FormatScore(s.score))
		}
		left--
		return left > 0
	})
	return found
}
