package nameindex

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

const (
	keysPerPage  = 500
	pagesPerStep = 20
)

// pass is the job's position, as JSON. It goes through the index's shards first, which a full Redis allows,
// and then through each master's profiles.
type pass struct {
	Shard int `json:"shard"`
	// Masters are those that are left, once the shards are done.
	Masters []master `json:"masters,omitempty"`
	Cursor  uint64   `json:"cursor"`

	end outcome
}

// master is reached by a hash tag. If that leads to another address, a failover or a slot's move has voided the cursor.
type master struct {
	Tag     string `json:"tag"`
	Address string `json:"address"`
}

func (x *Index) step(ctx context.Context, position string, logger *slog.Logger) (string, error) {
	var p pass
	if position != "" {
		if err := json.Unmarshal([]byte(position), &p); err != nil {
			return "", records.Damaged(err)
		}
	}
	if err := x.checkFormat(ctx); err != nil {
		return "", err
	}
	for range pagesPerStep {
		began := time.Now()
		if err := x.turnPage(ctx, &p); err != nil {
			return "", err
		}
		if p.end == withoutScan {
			logger.Warn("Redis denies SCAN, so search may miss names that an earlier release or a copy stored; allow the user +scan")
		}
		if p.end != "" {
			return "", x.noteEnd(ctx, p.end)
		}
		rest(ctx, time.Since(began)/2) // so the busier the store, the slower the pass
	}
	next, _ := json.Marshal(p) // texts and numbers always encode
	return string(next), nil
}

func (x *Index) turnPage(ctx context.Context, p *pass) (err error) {
	switch {
	case p.Shard < keys.IndexShards:
		return x.checkIndexed(ctx, p)
	case len(p.Masters) == 0:
		p.Masters, err = x.masters(ctx)
		return err
	}
	return x.checkProfiles(ctx, p)
}

func (x *Index) checkIndexed(ctx context.Context, p *pass) error {
	page, err := link.Ask(ctx, x.boards.Link, func(ctx context.Context, client redis.UniversalClient) (*redis.ScanCmd, error) {
		page := client.HScan(ctx, string(x.shards[p.Shard].Indexed), p.Cursor, "", keysPerPage)
		return page, page.Err()
	})
	if err != nil {
		return err
	}
	pairs, cursor := page.Val()
	playerIDs := make([]string, len(pairs)/2)
	for i := range playerIDs {
		playerIDs[i] = pairs[2*i]
	}
	if p.Cursor = cursor; cursor == 0 {
		p.Shard++
	}
	return x.align(ctx, playerIDs, forStaleWords)
}

func (x *Index) checkProfiles(ctx context.Context, p *pass) error {
	var address string
	page, err := link.Ask(ctx, x.boards.Link, func(ctx context.Context, _ redis.UniversalClient) (*redis.ScanCmd, error) {
		node, err := x.boards.Link.MasterOf(ctx, p.Masters[0].Tag)
		if err != nil {
			return nil, err
		}
		address = addressOf(node)
		page := node.Scan(ctx, p.Cursor, x.boards.Keys.ProfilePattern(), keysPerPage)
		if isDenied(page.Err()) {
			return nil, nil
		}
		return page, page.Err()
	})
	switch {
	case err != nil:
		return err
	case page == nil:
		p.end = withoutScan
		return nil
	case address != p.Masters[0].Address:
		p.Masters, p.Cursor = nil, 0
		return nil
	}
	found, cursor := page.Val()
	playerIDs := make([]string, len(found))
	for i, key := range found {
		profile, _ := x.boards.Keys.Explain(key) // the pattern matches nothing else
		playerIDs[i] = profile.PlayerID
	}
	if p.Cursor = cursor; cursor == 0 {
		if p.Masters = p.Masters[1:]; len(p.Masters) == 0 {
			p.end = whole
		}
	}
	return x.align(ctx, playerIDs, forMissingNames)
}

func (x *Index) masters(ctx context.Context) ([]master, error) {
	tags, err := x.boards.Link.TagOnEachMaster(ctx)
	if err != nil {
		return nil, err
	}
	masters := make([]master, len(tags))
	for i, tag := range tags {
		node, err := x.boards.Link.MasterOf(ctx, tag)
		if err != nil {
			return nil, link.Unavailable(err)
		}
		masters[i] = master{Tag: tag, Address: addressOf(node)}
	}
	return masters, nil
}

func addressOf(node redis.UniversalClient) string {
	if single, ok := node.(*redis.Client); ok {
		return single.Options().Addr
	}
	return ""
}

// isDenied reports whether the user lacks a command, or Redis has had it removed. No server is refused for lacking SCAN.
func isDenied(err error) bool {
	answer, ok := errors.AsType[redis.Error](err)
	return ok && (strings.HasPrefix(answer.Error(), "NOPERM") || strings.Contains(answer.Error(), "unknown command"))
}

func rest(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
