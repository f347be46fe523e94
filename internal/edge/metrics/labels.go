package metrics

import (
	"slices"

	"github.com/99designs/gqlgen/graphql/errcode"

	"github.com/tiebreak/tiebreak/graph/generated"
)

const (
	typename = "__typename"
	// noCode stands for an error without one.
	noCode = "NONE"
	// pipeline stands for several commands in one round trip.
	pipeline = "pipeline"

	delivered, failed = "delivered", "failed"
)

// label is a label's name, and the values that are there from the start. Any other appears when it is first used.
type label struct {
	name   string
	values []string
}

var (
	// 1006 is a peer that was cut off without a close frame.
	closeCodes = label{"code", []string{"1000", "1001", "1006", "1009", "1013", "4400", "4401", "4403", "4406", "4408", "4409", "4429", "4500"}}

	tryOutcomes = label{"outcome", []string{delivered, failed}}

	// What a script calls is no round trip, and so is not here.
	redisCommands = label{"command", []string{
		pipeline, "evalsha", "eval", "exists", "hexists", "hmget", "hscan", "scan", "type", "zcard", "zrange", "publish", "unlink", "wait",
		"auth", "client", "cluster", "command", "hello", "info", "ping",
	}}
)

var contract = generated.NewExecutableSchema(generated.Config{}).Schema()

func rootFields() label {
	names := []string{typename}
	for _, field := range slices.Concat(contract.Query.Fields, contract.Mutation.Fields) {
		names = append(names, field.Name)
	}
	return label{"field", names}
}

func errorCodes() label {
	codes := []string{errcode.ParseFailed, errcode.ValidationFailed, "PERSISTED_QUERY_NOT_FOUND", noCode}
	for _, code := range contract.Types["ErrorCode"].EnumValues {
		codes = append(codes, code.Name)
	}
	return label{"code", codes}
}
