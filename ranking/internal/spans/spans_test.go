package spans_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

func TestWorkThatIsNotTracedAllocatesNothing(t *testing.T) {
	ctx := t.Context()
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		call := spans.Start(spans.Detach(ctx), "read")
		call.SetBatchSize(2)
		call.End(context.Canceled)
		ctx = spans.Of(ctx).Resume(ctx)
	}))
}
