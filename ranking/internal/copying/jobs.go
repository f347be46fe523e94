package copying

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// readJobs returns the jobs that are in those keys. An idle server moves their leases too, so they cannot be paged
// by rank or held to stay the same. Each key is read whole, and a job that began or ended in between is left out.
func (s side) readJobs(ctx context.Context, names []string) (pages []page, _ error) {
	for _, name := range names {
		kind, isLeases := strings.CutPrefix(name, string(s.space.Jobs("").Leases))
		if !isLeases {
			continue
		}
		progressKey := string(s.space.Jobs(kind).Progress)
		pipe := s.client.Pipeline()
		leased, positions := pipe.ZRangeWithScores(ctx, name, 0, -1), pipe.HGetAll(ctx, progressKey)
		if _, err := pipe.Exec(ctx); err != nil {
			return nil, s.failed(err)
		}
		jobs := slices.DeleteFunc(leased.Val(), func(job redis.Z) bool { return positions.Val()[job.Member.(string)] == "" })
		for start := 0; start < len(jobs); start += valuesPerPage {
			end := min(start+valuesPerPage, len(jobs))
			leases := page{key: name, keyType: typeSet, values: scored(jobs[start:end]), isLast: end == len(jobs)}
			progress := page{key: progressKey, keyType: typeHash, isLast: leases.isLast}
			for _, lease := range leases.values {
				progress.values = append(progress.values, []string{lease[1], positions.Val()[lease[1]]})
			}
			pages = append(pages, progress, leases)
		}
	}
	return pages, nil
}
