package link

import (
	"context"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
)

// vetting keeps writes from a master until it has passed a test.
type vetting struct {
	test   func(ctx context.Context, key string) error
	passed sync.Map // by the master's client
	notice sync.Once
}

// VetMasters makes a write wait until its master has passed the test, which gets a key of that master.
func (l *Link) VetMasters(test func(ctx context.Context, key string) error) {
	l.vetting.Store(&vetting{test: test})
}

// TrustMasters undoes [Link.VetMasters].
func (l *Link) TrustMasters() { l.vetting.Store(nil) }

func (v *vetting) admit(ctx context.Context, l *Link, key string) error {
	master, err := Ask(ctx, l, func(ctx context.Context, _ redis.UniversalClient) (redis.UniversalClient, error) {
		return l.MasterOf(ctx, key)
	})
	if _, passed := v.passed.Load(master); passed || err != nil {
		return err
	}
	switch err = v.test(ctx, key); {
	case err == nil:
		v.passed.Store(master, true)
	case !IsOutage(err):
		v.notice.Do(func() { l.logger.Error("writes to a master are refused", "error", l.AtMaster(ctx, key, err)) })
		return &ranking.Error{Code: ranking.Unavailable, Message: "the store cannot take writes safely; the server's log has the cause", Cause: err}
	}
	return err
}
