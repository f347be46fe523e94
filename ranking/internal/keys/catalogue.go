package keys

// Kind is one kind of key. Declaring it below is what makes deletion, reset and expiry reach it.
type Kind struct {
	// Name is the part of the key that follows its owner's.
	Name  string
	Owner Owner
	// Type is what Redis's TYPE answers.
	Type string
	End  End
	// Many is set if the name is followed by a colon and something that tells such keys apart.
	Many bool
	// ByPlayer is set for a hash whose fields are player ids. Erasure visits a board if one of them has the player.
	// The field itself goes in commit, in lua/erase.lua, or with the ban.
	ByPlayer bool
}

// Owner says what a key belongs to, and so how its name starts.
type Owner int

// The owners.
const (
	OfRegistry Owner = iota // P:{#boards}:
	OfJobs                  // P:{#jobs}:
	OfIndex                 // P:{#index}: or P:{#indexSHARD}:
	OfPlayer                // P:{@id}:
	OfSlot                  // P:{tag}:
	OfBoard                 // P:{tag}:incarnation:
	OfTable                 // P:{tag}:incarnation:table:
)

// End says what removes a key.
type End int

// The ends.
const (
	// WithOwner keys are unlinked when their board is deleted, or their table is reset or expires.
	WithOwner End = iota
	// WhenEmpty keys list other things, and go with the last of those.
	WhenEmpty
	// Expiring keys always have a TTL.
	Expiring
	// AsTombstone keys steer their board's deletion, and get a TTL at its end.
	AsTombstone
)

var catalogue []*Kind

func declare(kind Kind) *Kind {
	catalogue = append(catalogue, &kind)
	return &kind
}

// docs/storage.md says what each holds.
var (
	registry  = declare(Kind{Name: "registry", Owner: OfRegistry, Type: "hash"})
	names     = declare(Kind{Name: "names", Owner: OfRegistry, Type: "zset", End: WhenEmpty, Many: true})
	withdrawn = declare(Kind{Name: "withdrawn", Owner: OfRegistry, Type: "hash", End: WhenEmpty})

	leases   = declare(Kind{Name: "leases", Owner: OfJobs, Type: "zset", End: WhenEmpty, Many: true})
	progress = declare(Kind{Name: "progress", Owner: OfJobs, Type: "hash", End: WhenEmpty, Many: true})

	words   = declare(Kind{Name: "words", Owner: OfIndex, Type: "zset", End: WhenEmpty})
	indexed = declare(Kind{Name: "indexed", Owner: OfIndex, Type: "hash", End: WhenEmpty})
	fences  = declare(Kind{Name: "fences", Owner: OfIndex, Type: "hash"})
	checked = declare(Kind{Name: "checked", Owner: OfIndex, Type: "string"})

	profile = declare(Kind{Name: "profile", Owner: OfPlayer, Type: "string"})
	owner   = declare(Kind{Name: "owner", Owner: OfSlot, Type: "string", Many: true})
	stamps  = declare(Kind{Name: "stamps", Owner: OfSlot, Type: "hash", End: Expiring, Many: true})

	plainState  = declare(Kind{Name: "state", Owner: OfBoard, Type: "hash", End: AsTombstone})
	markedState = declare(Kind{Name: "marked", Owner: OfBoard, Type: "hash", End: AsTombstone})
	tableIndex  = declare(Kind{Name: "periods", Owner: OfBoard, Type: "zset", End: WhenEmpty})
	bans        = declare(Kind{Name: "bans", Owner: OfBoard, Type: "hash", ByPlayer: true})
	bannedIDs   = declare(Kind{Name: "banned", Owner: OfBoard, Type: "zset"})
	history     = declare(Kind{Name: "history", Owner: OfBoard, Type: "stream"})
	receipt     = declare(Kind{Name: "once", Owner: OfBoard, Type: "string", End: Expiring, Many: true})
	_           = declare(Kind{Name: "receipts", Owner: OfBoard, Type: "zset", End: Expiring, Many: true}) // named in lua/lib/receipts.lua
	lastReply   = declare(Kind{Name: "reply", Owner: OfBoard, Type: "string", End: Expiring, Many: true})
	followers   = declare(Kind{Name: "followers", Owner: OfBoard, Type: "hash", End: WhenEmpty})
	values      = declare(Kind{Name: "values", Owner: OfBoard, Type: "hash", ByPlayer: true})
	_           = declare(Kind{Name: "careers", Owner: OfBoard, Type: "hash", ByPlayer: true}) // named in lua/lib/leagues.lua
	discarded   = declare(Kind{Name: "discarded", Owner: OfBoard, Type: "zset", End: WhenEmpty})
	_           = declare(Kind{Name: "discarded", Owner: OfBoard, Type: "zset", End: WhenEmpty, Many: true}) // named in lua/reset.lua
	terms       = declare(Kind{Name: "terms", Owner: OfBoard, Type: "zset"})
	outbox      = declare(Kind{Name: "outbox", Owner: OfBoard, Type: "zset"})

	// These are named in lua/lib/runs.lua and attempts.lua.
	_ = declare(Kind{Name: "runs", Owner: OfBoard, Type: "zset"})
	_ = declare(Kind{Name: "log", Owner: OfBoard, Type: "zset"})
	_ = declare(Kind{Name: "notes", Owner: OfBoard, Type: "hash"})
	_ = declare(Kind{Name: "runners", Owner: OfBoard, Type: "hash", ByPlayer: true})
	_ = declare(Kind{Name: "proposals", Owner: OfBoard, Type: "hash"}) // its players are among the runners

	order    = declare(Kind{Name: "order", Owner: OfTable, Type: "zset"})
	sortKeys = declare(Kind{Name: "keys", Owner: OfTable, Type: "hash", ByPlayer: true})
	metadata = declare(Kind{Name: "metadata", Owner: OfTable, Type: "hash", ByPlayer: true})
	groups   = declare(Kind{Name: "groups", Owner: OfTable, Type: "zset"})
	hidden   = declare(Kind{Name: "hidden", Owner: OfTable, Type: "hash", ByPlayer: true})
	listings = declare(Kind{Name: "listings", Owner: OfTable, Type: "hash", ByPlayer: true})
	scopes   = declare(Kind{Name: "scopes", Owner: OfTable, Type: "zset"})
	_        = declare(Kind{Name: "sums", Owner: OfTable, Type: "hash"})                  // named in lua/lib/teams.lua
	_        = declare(Kind{Name: "seats", Owner: OfTable, Type: "hash", ByPlayer: true}) // named in lua/lib/leagues.lua
	_        = declare(Kind{Name: "seated", Owner: OfTable, Type: "hash"})                // named in lua/lib/leagues.lua
	tries    = declare(Kind{Name: "tries", Owner: OfTable, Type: "hash", ByPlayer: true})
	_        = declare(Kind{Name: "starts", Owner: OfTable, Type: "hash", ByPlayer: true}) // named in lua/lib/starts.lua
	_        = declare(Kind{Name: "final", Owner: OfTable, Type: "string"})                // named in lua/lib/finals.lua
	_        = declare(Kind{Name: "claims", Owner: OfTable, Type: "hash"})                 // named in lua/claim.lua; its players have sort keys
)

func (k *Kind) under(base string) Key { return Key(base + k.Name) }

func (k *Kind) oneOf(base, which string) Key { return Key(base + k.Name + ":" + which) }

func goesWithOwner(k *Kind) bool { return k.End == WithOwner }
func isByPlayer(k *Kind) bool    { return k.ByPlayer }

// list returns the chosen keys of the owner whose names start with base.
func list(owner Owner, base string, choose func(*Kind) bool) (keys []Key) {
	for _, kind := range catalogue {
		if kind.Owner == owner && choose(kind) {
			keys = append(keys, kind.under(base))
		}
	}
	return keys
}

// TableKinds returns the names of the keys that a whole table may have. lua/lib/scopes.lua names the other tables'.
func TableKinds() []Key { return list(OfTable, "", goesWithOwner) }
