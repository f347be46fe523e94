// Package fitness finds out whether a Redis, and its user, can run all that the engine sends.
// Redis does not roll back, so a script that meets a missing command leaves half a write.
package fitness

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// largest is the last whole number that Lua holds exactly.
const largest = 1<<53 - 1

// Inspect tries every command on the master that has the tag, and leaves no key. It needs neither INFO nor CONFIG.
// Redis looks a command up and checks the ACL before anything else, so this also works where writes are refused for now;
// setback is then what Redis said.
func Inspect(ctx context.Context, l *link.Link, space keys.Space, tag string) (setback string, err error) {
	in := &inspection{link: l, key: space.Scratch(tag).Prefix, channel: space.Channel("check:" + rand.Text())}
	for _, step := range []func(context.Context) error{
		in.tryDirect,
		// Alone and first, as it cleans up after the others.
		func(ctx context.Context) error { return in.tryInScript(ctx, unlink) },
		func(ctx context.Context) error { return in.tryInScript(ctx, commands...) },
		in.trySubscribing,
	} {
		if err := step(ctx); err != nil {
			return "", Explain(err, space)
		}
		if len(in.failures) > 0 {
			return "", in.failures.explain(space)
		}
	}
	return in.setback, nil
}

type inspection struct {
	link         *link.Link
	key, channel string

	failures failures
	setback  string
}

func (in *inspection) tryDirect(ctx context.Context) error {
	for _, command := range directCommands(in.link.Replicas() > 0) {
		answer, err := in.ask(ctx, func(ctx context.Context, master redis.UniversalClient) error {
			return master.Do(ctx, command...).Err()
		})
		if err != nil {
			return err
		}
		if isLasting(answer) {
			in.failures = append(in.failures, failure{command[0].(string), answer})
		}
	}
	return nil
}

func (in *inspection) tryInScript(ctx context.Context, lines ...string) error {
	inspect := &scripts.Inspect{Scratch: keys.Key(in.key), Number: largest}
	fill := strings.NewReplacer(key, in.key, channel, in.channel)
	for _, line := range lines {
		words := strings.Fields(line)
		for i := range words {
			words[i] = fill.Replace(words[i])
		}
		inspect.Commands = append(inspect.Commands, words)
	}
	reply, err := in.link.Read(ctx, scripts.For(inspect))
	if err != nil {
		return err
	}
	if printed := reply.Text(0); printed != strconv.FormatInt(largest, 10) {
		return ranking.Errorf(ranking.Internal,
			"this Redis is a 32-bit build, whose Lua prints %d as %s and would corrupt scores; use a 64-bit one", int64(largest), printed)
	}
	for i, answer := range reply.List(1).Texts() {
		switch {
		case strings.Contains(answer, "no such key"): // all that RENAME can say here
		case isLasting(answer):
			in.failures = append(in.failures, failure{inspect.Commands[i][0], answer})
		case answer != "":
			in.setback = answer
		}
	}
	return nil
}

func (in *inspection) trySubscribing(ctx context.Context) error {
	var command string
	answer, err := in.ask(ctx, func(ctx context.Context, master redis.UniversalClient) error {
		command = "SUBSCRIBE"
		conn := master.Subscribe(ctx, in.channel)
		defer conn.Close()
		if _, err := conn.Receive(ctx); err != nil {
			return err
		}
		command = "UNSUBSCRIBE"
		if err := conn.Unsubscribe(ctx, in.channel); err != nil {
			return err
		}
		_, err := conn.Receive(ctx)
		return err
	})
	if isLasting(answer) {
		in.failures = append(in.failures, failure{command, answer})
	}
	return err
}

// ask returns the error with which the master answered, if any, apart from a failure to reach it.
func (in *inspection) ask(ctx context.Context, send func(context.Context, redis.UniversalClient) error) (string, error) {
	return link.Ask(ctx, in.link, func(ctx context.Context, _ redis.UniversalClient) (string, error) {
		master, err := in.link.MasterOf(ctx, in.key)
		if err != nil {
			return "", err
		}
		err = send(ctx, master)
		if answer, ok := errors.AsType[redis.Error](err); ok {
			return answer.Error(), nil
		}
		return "", err
	})
}
