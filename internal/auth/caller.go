// Package auth turns a request's credential into a Caller.
package auth

import (
	"context"
	"strings"
	"time"
)

// Role is what kind of caller made a request.
type Role int

// The roles. A moderator and a game server can each do what the other cannot.
const (
	Anonymous Role = iota
	Player
	Server
	Moderator
	Admin

	roleCount
)

// Roles lists every role, so that a test which ranges over them covers a new one.
func Roles() []Role {
	roles := make([]Role, roleCount)
	for i := range roles {
		roles[i] = Role(i)
	}
	return roles
}

// String names the role for logs.
func (r Role) String() string {
	return [roleCount]string{Anonymous: "anonymous", Player: "player", Server: "server", Moderator: "moderator", Admin: "admin"}[r]
}

// IsKey reports whether the role is one that the operator gave out.
func (r Role) IsKey() bool { return r >= Server }

// Caller is who made a request. The zero value is an anonymous caller.
//
// It holds all that an answer may depend on, as equal callers share answers. So it must stay comparable.
type Caller struct {
	Role Role
	// PlayerID and Expires are set for a Player only.
	PlayerID string
	Expires  time.Time
	// KeyName is set for a key.
	KeyName string
	// Prefix, if set, confines a key's role to the boards whose names start with it.
	Prefix string
}

// RoleOn returns the role that the caller has on a board.
func (c Caller) RoleOn(board string) Role {
	if !strings.HasPrefix(board, c.Prefix) {
		return Anonymous
	}
	return c.Role
}

// RoleOnAll returns the role that the caller has whatever the board.
func (c Caller) RoleOnAll() Role { return c.RoleOn("") }

// Kind returns the caller without what tells one player from another.
func (c Caller) Kind() Caller {
	c.PlayerID, c.Expires = "", time.Time{}
	return c
}

// Both keys give the caller. They differ so that a [Watch] can tell what was asked.
type (
	callerKey struct{}
	kindKey   struct{}
)

type callerContext struct {
	context.Context
	caller Caller
}

func (c *callerContext) Value(key any) any {
	switch key.(type) {
	case callerKey, kindKey:
		return &c.caller
	}
	return c.Context.Value(key)
}

// WithCaller returns a context that carries caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return &callerContext{ctx, caller}
}

// CallerFrom returns the context's caller, who is anonymous if there is none.
// A query that calls it is answered for that player alone, so use [KindFrom] where that will do.
func CallerFrom(ctx context.Context) Caller { return callerUnder(ctx, callerKey{}) }

// KindFrom returns the [Caller.Kind] of the context's caller.
func KindFrom(ctx context.Context) Caller { return callerUnder(ctx, kindKey{}).Kind() }

func callerUnder(ctx context.Context, key any) Caller {
	if caller, ok := ctx.Value(key).(*Caller); ok {
		return *caller
	}
	return Caller{}
}
