package transfer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

type entry struct {
	Rank int
	scorefile.Row
	Player struct{ Name string }
}

type page struct {
	Nodes    []json.RawMessage
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	TotalCount, Version int64
}

// pager reads a whole table by cursor.
type pager struct {
	client *apiclient.Client
	board  *board
	selection
	stderr io.Writer
}

// reading sums up one walk.
type reading struct {
	pages   int
	changed bool // the pages have different versions
	digest  [sha256.Size]byte
}

func (p pager) walk(ctx context.Context, label string, visit func([]entry) error) (r reading, err error) {
	var bar *progress.Bar
	defer func() { bar.Stop() }()
	digest := sha256.New()
	query, variables := p.query()
	maps.Copy(variables, map[string]any{"name": p.board.name, "at": p.board.periodStart(), "first": pageSize})
	var version int64
	for more := true; more; r.pages++ {
		page, err := p.read(ctx, query, variables)
		if err != nil {
			return r, interruptedOr(ctx, err)
		}
		if r.pages == 0 {
			bar = progress.Start(p.stderr, label, page.TotalCount)
		}
		entries := make([]entry, len(page.Nodes))
		for i, node := range page.Nodes {
			if entries[i], err = p.decode(node); err != nil {
				return r, err
			}
			_, _ = fmt.Fprintln(digest, entries[i].PlayerID, entries[i].Score, entries[i].AchievedAt.Unix())
		}
		if err := visit(entries); err != nil {
			return r, err
		}
		bar.Add(len(entries))
		r.changed, version = r.changed || r.pages > 0 && page.Version != version, page.Version
		more, variables["after"] = page.PageInfo.HasNextPage, page.PageInfo.EndCursor
	}
	digest.Sum(r.digest[:0])
	return r, nil
}

func (p pager) read(ctx context.Context, query string, variables map[string]any) (*page, error) {
	type table struct {
		Entries page
		Part    *table
	}
	var data struct{ Leaderboard *table }
	switch err := p.client.Query(ctx, query, variables, &data); {
	case err != nil:
		return nil, err
	case data.Leaderboard == nil:
		return nil, fmt.Errorf("%s was deleted meanwhile", p.board.name)
	}
	return &cmp.Or(data.Leaderboard.Part, data.Leaderboard).Entries, nil
}
