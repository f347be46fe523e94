package scripts

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// Inspect runs each command, and unlinks the scratch key after it.
// It replies with the number as scripts print it, and with each command's error or an empty text.
type Inspect struct {
	Scratch  keys.Key
	Number   int64
	Commands [][]string
}

// Reach does nothing, but Redis refuses it unless the user may read and write all the keys in one script.
type Reach struct{ Keys []keys.Key }

// Unlink removes keys of one slot.
type Unlink struct{ Keys []keys.Key }

const expiring = `local ok, reply = pcall(function()
%s
end)
for _, key in ipairs(KEYS) do redis.pcall('PEXPIRE', key, '%d') end
return ok and reply or { err = type(reply) == 'table' and reply.err or tostring(reply) }
`

// Expiring returns the call with an addition: in the same step it gives each of its keys that life, even if it fails halfway.
func (c Call) Expiring(life time.Duration) Call {
	source := fmt.Sprintf(expiring, c.Source, life.Milliseconds())
	sum := sha1.Sum([]byte(source))
	c.Program = &Program{Name: c.Name, Source: source, SHA: hex.EncodeToString(sum[:])}
	return c
}
