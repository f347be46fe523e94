package link

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

const replicaWait = 800 * time.Millisecond

var errTooFewReplicas = errors.New("too few replicas hold the write")

// Read runs a script that writes nothing.
func (l *Link) Read(ctx context.Context, call scripts.Call) (scripts.Reply, error) {
	return askAs(ctx, l, call.Name, func(ctx context.Context, client redis.UniversalClient) (scripts.Reply, error) {
		return eval(ctx, call, func(cmd *command) error { return client.Process(ctx, cmd) })
	})
}

// ReadAll is [Link.Read] for many calls of one script, in a pipeline.
func (l *Link) ReadAll(ctx context.Context, calls []scripts.Call) ([]scripts.Reply, error) {
	switch len(calls) {
	case 0:
		return nil, nil
	case 1:
		reply, err := l.Read(ctx, calls[0])
		return []scripts.Reply{reply}, err
	}
	return askAs(ctx, l, calls[0].Name, func(ctx context.Context, client redis.UniversalClient) ([]scripts.Reply, error) {
		pipe, commands := client.Pipeline(), make([]*redis.Cmd, len(calls))
		for i, call := range calls {
			commands[i] = newCommand(ctx, "evalsha", call.SHA, call)
			_ = pipe.Process(ctx, commands[i]) // only queues
		}
		if _, err := pipe.Exec(ctx); err != nil && !isUnknownScript(err) {
			return nil, err
		}
		replies := make([]scripts.Reply, len(calls))
		for i, cmd := range commands {
			var err error
			if replies[i], err = cmd.Slice(); isUnknownScript(err) {
				replies[i], err = eval(ctx, calls[i], func(cmd *command) error { return client.Process(ctx, cmd) })
			}
			if err != nil {
				return nil, err
			}
		}
		return replies, nil
	})
}

// Write runs a script that is safe to send twice.
func (l *Link) Write(ctx context.Context, call scripts.Call) (scripts.Reply, error) {
	reply, _, err := l.WriteTracked(ctx, call)
	return reply, err
}

// WriteTracked is [Link.Write], and also reports whether an attempt went unanswered.
func (l *Link) WriteTracked(ctx context.Context, call scripts.Call) (reply scripts.Reply, unsure bool, err error) {
	span := spans.Start(ctx, call.Name)
	defer func() { span.End(err) }()
	if vetting := l.vetting.Load(); vetting != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, CallBudget) // for the two together
		defer cancel()
		if err := vetting.admit(ctx, l, call.Keys[0]); err != nil {
			return nil, false, err
		}
	}
	if l.scratch != nil {
		call = l.scratch.adopt(call)
	}
	err = l.retry(ctx, func(ctx context.Context) (err error) {
		reply, err = eval(ctx, call, func(cmd *command) error {
			err := l.sendAndReplicate(ctx, cmd, call.Keys[0])
			unsure = unsure || err != nil && cmd.name.sent && refusalOf(err) == nil
			return err
		})
		return err
	})
	if err != nil && unsure {
		if ranking.CodeOf(err) == ranking.Internal {
			l.logger.Error("a script failed", "error", errors.Unwrap(err))
		}
		err = OutcomeUnknown(err)
	}
	return reply, unsure, err
}

func (l *Link) sendAndReplicate(ctx context.Context, cmd *command, key string) error {
	if l.replicas == 0 {
		return l.client.Process(ctx, cmd)
	}
	// WAIT counts only what its own connection wrote, so the two travel together.
	node, err := l.MasterOf(ctx, key)
	if err != nil {
		return err
	}
	wait := redis.NewIntCmd(ctx, "wait", l.replicas, replicaWait.Milliseconds())
	pipe := node.Pipeline()
	_ = pipe.BatchProcess(ctx, cmd, wait) // only queues
	_, err = pipe.Exec(ctx)
	switch {
	case cmd.Err() != nil:
		return cmd.Err()
	case err != nil:
		// Not wrapped: a refusal of WAIT must not pass for a refusal of the script.
		return fmt.Errorf("%w: %s", errTooFewReplicas, err.Error())
	case wait.Val() < int64(l.replicas):
		return errTooFewReplicas
	}
	return nil
}

// command is a script call that go-redis never sends again by itself, so that each attempt is accounted for.
type command struct {
	*redis.Cmd
	name scriptName
}

func (*command) NoRetry() bool { return true }

// scriptName is a script's hash or source. go-redis encodes it only once it has a working
// connection, so a call whose name was never asked for has certainly not reached Redis.
type scriptName struct {
	text string
	sent bool
}

func (n *scriptName) MarshalBinary() ([]byte, error) {
	n.sent = true
	return []byte(n.text), nil
}

func eval(ctx context.Context, call scripts.Call, send func(*command) error) (scripts.Reply, error) {
	try := func(verb, name string) (scripts.Reply, error) {
		cmd := &command{name: scriptName{text: name}}
		cmd.Cmd = newCommand(ctx, verb, &cmd.name, call)
		if err := send(cmd); err != nil {
			return nil, err
		}
		return cmd.Slice()
	}
	reply, err := try("evalsha", call.SHA)
	if isUnknownScript(err) {
		return try("eval", call.Source)
	}
	return reply, err
}

func newCommand(ctx context.Context, verb string, script any, call scripts.Call) *redis.Cmd {
	words := append(make([]any, 0, 3+len(call.Keys)+len(call.Args)), verb, script, len(call.Keys))
	for _, key := range call.Keys {
		words = append(words, key)
	}
	cmd := redis.NewCmd(ctx, append(words, call.Args...)...)
	cmd.SetFirstKeyPos(3)
	return cmd
}

func isUnknownScript(err error) bool { return err != nil && redis.HasErrorPrefix(err, "NOSCRIPT") }
