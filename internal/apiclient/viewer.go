package apiclient

import (
	"context"
	"fmt"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

// The roles that the commands tell apart, as the API writes them.
const (
	Admin     = "ADMIN"
	Moderator = "MODERATOR"
)

// Viewer is who the server takes the client for. It is zero for an older server, which has no moderators or prefixes.
type Viewer struct{ Role, Prefix string }

// Viewer asks the server.
func (c *Client) Viewer(ctx context.Context) (Viewer, error) {
	var data struct{ Viewer Viewer }
	err := c.Query(ctx, `query Viewer { viewer { role prefix } }`, nil, &data)
	if ranking.CodeOf(err) == ranking.InvalidInput { // it has no such field
		return Viewer{}, nil
	}
	return data.Viewer, err
}

// CheckBoard refuses a board that is outside the key's prefix.
func (v Viewer) CheckBoard(name string) error {
	if !strings.HasPrefix(name, v.Prefix) {
		return fmt.Errorf("%q is outside this key's prefix, %q: pass another --api-key", name, v.Prefix)
	}
	return nil
}
