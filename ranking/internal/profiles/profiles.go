// Package profiles keeps players' names and metadata, which all boards share.
package profiles

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/batch"
	"github.com/tiebreak/tiebreak/ranking/internal/clock"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	perBatch = 1000
	// maxStoredName is the longest name as JSON: 128 bytes that are all escaped, in quotes.
	maxStoredName = 128*len(`\u003c`) + 2
)

// Profile has the fields of store.Player, which it converts to.
type Profile struct {
	PlayerID string
	Name     *string
	Metadata json.RawMessage
}

// Profiles reads and edits the profiles of one store.
type Profiles struct {
	link  *link.Link
	clock *clock.Clock
	keys  keys.Space
	reads batch.Queue[*read]
}

// New does not call Redis.
func New(l *link.Link, c *clock.Clock, space keys.Space) *Profiles {
	p := &Profiles{link: l, clock: c, keys: space}
	p.reads = batch.Queue[*read]{Name: "profiles", MaxItems: perBatch, Run: p.runReads}
	return p
}

// Parse reads a profile as it is stored.
func Parse(playerID, stored string) (*Profile, error) {
	profile := &Profile{PlayerID: playerID}
	name, metadata, _ := strings.Cut(stored, "\n")
	if metadata != "" {
		profile.Metadata = json.RawMessage(metadata)
	}
	if name != "" {
		text, err := strconv.Unquote(name) // json.Marshal writes a Go literal, which is far quicker to read as one
		if err != nil {
			return nil, records.Damaged(err)
		}
		profile.Name = &text
	}
	return profile, nil
}

type read struct {
	ids    []string
	stored []string
}

// Read returns a profile for each id.
func (p *Profiles) Read(ctx context.Context, ids []string) (map[string]*Profile, error) {
	profiles := make(map[string]*Profile, len(ids))
	for chunk := range slices.Chunk(ids, perBatch) {
		read := &read{ids: chunk}
		queued, err := p.reads.Add(read, len(chunk))
		if err == nil {
			err = queued.Wait(ctx, link.Unavailable)
		}
		for i := 0; i < len(chunk) && err == nil; i++ {
			profiles[chunk[i]], err = Parse(chunk[i], read.stored[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// Names returns the name of each player, in a call of its own. One that is absent or damaged is empty.
// It reads only the start of each profile, as metadata may be many times as long.
func (p *Profiles) Names(ctx context.Context, ids []string) ([]string, error) {
	heads, err := p.link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, id := range ids {
			pipe.GetRange(ctx, string(p.keys.Profile(id)), 0, int64(maxStoredName))
		}
	})
	if err != nil {
		return nil, err
	}
	names := make([]string, len(ids))
	for i, head := range heads {
		if name, _, _ := strings.Cut(head.(*redis.StringCmd).Val(), "\n"); name != "" {
			names[i], _ = strconv.Unquote(name)
		}
	}
	return names, nil
}

func (p *Profiles) runReads(_ int, reads []*read) error {
	var names []string
	for _, read := range reads {
		for _, id := range read.ids {
			names = append(names, string(p.keys.Profile(id)))
		}
	}
	perCommand := len(names)
	if p.link.IsCluster() {
		perCommand = 1
	}
	commands, err := p.link.AskAll(context.Background(), func(ctx context.Context, pipe redis.Pipeliner) {
		for chunk := range slices.Chunk(names, perCommand) {
			pipe.MGet(ctx, chunk...)
		}
	})
	if err != nil {
		return err
	}
	stored := make([]string, len(names))
	for i := range stored {
		stored[i] = scripts.Reply(commands[i/perCommand].(*redis.SliceCmd).Val()).Text(i % perCommand)
	}
	for _, read := range reads {
		read.stored, stored = stored[:len(read.ids)], stored[len(read.ids):]
	}
	return nil
}
