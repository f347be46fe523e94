package render

import (
	"strconv"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/scalar"
	"github.com/tiebreak/tiebreak/ranking"
)

// The schema's scalars. The common ones skip the allocation of a marshaler.
var (
	String  = leaf(writeString)
	Int     = leaf(func(out *Output, n int) { out.Write(strconv.AppendInt(out.AvailableBuffer(), int64(n), 10)) })
	Float   = leaf(func(out *Output, f float64) { out.Write(strconv.AppendFloat(out.AvailableBuffer(), f, 'g', -1, 64)) })
	Score   = leaf(func(out *Output, score ranking.Score) { out.WriteString(score.String()) })
	Boolean = marshaled(graphql.MarshalBoolean)
	Version = marshaled(scalar.MarshalVersion)
	Time    = marshaled(scalar.MarshalTime)
	JSON    = marshaled(scalar.MarshalJSON)
)

// leaf returns the type of a value that has no selection.
func leaf[T any](write Writer[T]) Type[T] {
	return func(Selection) Writer[T] { return write }
}

func marshaled[T any](marshal func(T) graphql.Marshaler) Type[T] {
	return leaf(func(out *Output, value T) { marshal(value).MarshalGQL(out) })
}

func writeString(out *Output, text string) {
	for _, c := range text {
		if c < ' ' || c == '"' || c == '\\' || c == utf8.RuneError {
			scalar.MarshalString(text).MarshalGQL(out)
			return
		}
	}
	out.WriteByte('"')
	out.WriteString(text)
	out.WriteByte('"')
}
