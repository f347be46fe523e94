package replay

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

func TestTheShelfHoldsTheSpansLastUsedWithinItsBound(t *testing.T) {
	sh, spans := NewShelf(), make([]*span, 100)
	for i := range spans {
		spans[i] = &span{Span: boards.Span{Bytes: 1 << 20}}
		sh.put(spans[i], nil)
		_, isKept := sh.get(spans[0])
		require.True(t, isKept)
		require.LessOrEqual(t, sh.messages.Len(), 64)
	}
	for _, s := range spans {
		sh.drop(s)
		sh.put(s, nil)
	}
	require.Equal(t, []int{0, 0}, []int{sh.bytes, sh.messages.Len()})
}
