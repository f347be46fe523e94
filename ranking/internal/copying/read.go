package copying

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// valuesPerStep bounds what one pipeline reads, and so the memory.
	valuesPerStep = 10_000
	// valuesPerPage bounds what one command reads or writes, and so how long it holds Redis up.
	valuesPerPage = 2000
)

// read calls take with the content of those keys that exist, a page of each at a time.
func (s side) read(ctx context.Context, names []string, take func([]page) error) error {
	for some := range slices.Chunk(names, keysPerStep) {
		readers, err := s.open(ctx, some)
		if err != nil {
			return s.failed(err)
		}
		for len(readers) > 0 {
			pages, err := s.turnPages(ctx, readers)
			if err != nil {
				return s.failed(err)
			}
			if err := take(pages); err != nil {
				return err
			}
			readers = slices.DeleteFunc(readers, func(r *reader) bool { return r.isLast })
		}
	}
	return nil
}

// open returns a reader for each key that exists.
func (s side) open(ctx context.Context, names []string) (readers []*reader, _ error) {
	pipe, askedAt := s.client.Pipeline(), time.Now()
	types, lives := make([]*redis.StatusCmd, len(names)), make([]*redis.DurationCmd, len(names))
	for i, name := range names {
		types[i], lives[i] = pipe.Type(ctx, name), pipe.PTTL(ctx, name)
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	const absent = -2
	for i, name := range names {
		r := &reader{page: page{key: name, keyType: types[i].Val()}}
		switch life := lives[i].Val(); {
		case life == absent || r.keyType == "none":
			continue
		case !slices.Contains([]string{typeString, typeHash, typeSet, typeStream}, r.keyType):
			return nil, fmt.Errorf("the key %q holds a %s, which Tiebreak never stores; rename or remove it", name, r.keyType)
		case life >= 0:
			r.expiresAt = askedAt.Add(life)
		}
		readers = append(readers, r)
	}
	return readers, nil
}

// turnPages reads the next page of each key. Most keys are small, so the pages grow as those end.
func (s side) turnPages(ctx context.Context, readers []*reader) (pages []page, _ error) {
	pipe, size := s.client.Pipeline(), min(valuesPerStep/len(readers), valuesPerPage)
	for _, r := range readers {
		r.ask(ctx, pipe, size)
	}
	answers, err := pipe.Exec(ctx)
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, err
	}
	for i, r := range readers {
		if err := answers[i].Err(); err != nil && !errors.Is(err, redis.Nil) {
			return nil, err
		}
		if r.take(answers[i]); len(r.values) > 0 || !r.isFirst {
			pages = append(pages, r.page)
		}
	}
	return pages, nil
}
