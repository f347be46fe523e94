package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/profiles"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// Player is a competitor's profile, the same on every board. It may be shared between callers.
type Player struct {
	PlayerID string
	Name     *string
	Metadata json.RawMessage
}

// PlayerUpdate edits a profile. A field that is not set stays; one that is set to nil is cleared.
type PlayerUpdate struct {
	SetName     bool
	Name        *string
	SetMetadata bool
	Metadata    json.RawMessage
}

// Player returns a profile. Any valid id has one, empty until it is updated.
func (s *Store) Player(ctx context.Context, playerID string) (*Player, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil {
		return nil, err
	}
	return (*roster)(nil).player(ctx, s, playerID)
}

// UpdatePlayer edits a profile and returns it.
func (s *Store) UpdatePlayer(ctx context.Context, playerID string, update PlayerUpdate) (*Player, error) {
	edit, err := update.editOf(playerID)
	if err != nil {
		return nil, err
	}
	edited, err := s.names.Update(ctx, []profiles.Edit{edit})
	return (*Player)(edited[playerID]), err
}

// PlayerEdit is one update among many.
type PlayerEdit struct {
	PlayerID string
	PlayerUpdate
}

// UpdatePlayers applies up to 1,000 edits in order, and returns for each its player's profile after all of them.
// If one is refused, none is applied. After [ranking.OutcomeUnknown] some may have been: repeat the call.
func (s *Store) UpdatePlayers(ctx context.Context, inputs []PlayerEdit) ([]*Player, error) {
	if err := checkCount("inputs", len(inputs), 0); err != nil {
		return nil, err
	}
	edits := make([]profiles.Edit, len(inputs))
	for i, input := range inputs {
		var err error
		if edits[i], err = input.editOf(input.PlayerID); err != nil {
			return nil, ranking.InField(fmt.Sprintf("inputs[%d]", i), err)
		}
	}
	edited, err := s.names.Update(ctx, edits)
	if err != nil {
		return nil, err
	}
	players := make([]*Player, len(inputs))
	for i, input := range inputs {
		players[i] = (*Player)(edited[input.PlayerID])
	}
	return players, nil
}

func (u PlayerUpdate) editOf(playerID string) (profiles.Edit, error) {
	metadata, err := ranking.CompactMetadata(u.Metadata)
	var name []byte
	if u.Name != nil {
		err = cmp.Or(err, ranking.ValidatePlayerName(*u.Name))
		name, _ = json.Marshal(u.Name) // a string always encodes
	}
	edit := profiles.Edit{PlayerID: playerID, Name: textIf(u.SetName, name), Metadata: textIf(u.SetMetadata, metadata)}
	return edit, cmp.Or(ranking.ValidatePlayerID("playerId", playerID), err)
}

func textIf(isSet bool, text []byte) *string {
	if !isSet {
		return nil
	}
	return new(string(text))
}

// Erase removes the player's profile, indexed name, entries, metadata, runs, claims, bans and idempotency keys from every board, and
// any history or waiting event that names the player. A final period keeps their row, under a random id.
// It returns the number of entries that were theirs, hidden ones too.
// Success means finished. An interrupted erasure goes on from where it stopped; see [Store.ResumeJobs].
func (s *Store) Erase(ctx context.Context, playerID string) (int, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil {
		return 0, err
	}
	return s.admin.Erase(ctx, playerID)
}

// roster is the players of one page or message. Their profiles are read together, when the first is asked for.
type roster struct {
	ids []string

	once    sync.Once
	players map[string]*profiles.Profile
	err     error
}

func (r *roster) fill(players []*Player) {
	r.once.Do(func() {
		r.players = make(map[string]*profiles.Profile, len(players))
		for _, player := range players {
			r.players[player.PlayerID] = (*profiles.Profile)(player)
		}
	})
}

// player works on a nil roster too, and then reads that one profile.
func (r *roster) player(ctx context.Context, s *Store, playerID string) (*Player, error) {
	if r == nil {
		r = &roster{ids: []string{playerID}}
	} else {
		ctx = spans.Detach(ctx) // others wait for the same read
	}
	r.once.Do(func() { r.players, r.err = s.profiles.Read(ctx, r.ids) })
	return (*Player)(r.players[playerID]), r.err
}
