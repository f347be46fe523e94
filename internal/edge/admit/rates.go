package admit

import (
	"net/http"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	burst = 200
	// Past this many callers the one silent for longest is forgotten, and starts again with a full burst.
	maxRemembered = 100_000
)

// rates is a token bucket for each recent caller.
type rates struct {
	perSecond rate.Limit
	refusal   *wire.Refusal

	mu      sync.Mutex
	buckets *simplelru.LRU[identity, *rate.Limiter]
}

func newRates(perSecond int) *rates {
	buckets, _ := simplelru.NewLRU[identity, *rate.Limiter](maxRemembered, nil) // fails only on a size below 1
	return &rates{
		perSecond: rate.Limit(perSecond),
		buckets:   buckets,
		refusal: wire.Refuse(http.StatusTooManyRequests, ranking.RateLimited,
			"too many operations: the limit is %d a second, in bursts of %d", perSecond, burst),
	}
}

func (r *rates) take(key identity) *wire.Refusal {
	if r.perSecond == 0 || r.bucket(key).Allow() {
		return nil
	}
	return r.refusal
}

func (r *rates) bucket(key identity) *rate.Limiter {
	r.mu.Lock()
	defer r.mu.Unlock()
	bucket, ok := r.buckets.Get(key)
	if !ok {
		bucket = rate.NewLimiter(r.perSecond, burst)
		r.buckets.Add(key, bucket)
	}
	return bucket
}
