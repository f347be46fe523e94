package document

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	extensionName = "Documents"

	documentCacheBytes  = 64 << 20
	persistedCacheBytes = 16 << 20
)

// Transports answer these codes, when they stop an operation from starting, as they do gqlgen's own
// for a document that does not parse: with HTTP 422 or 400, or a websocket "error" message.
func init() {
	for _, code := range []ranking.Code{ranking.InvalidInput, ranking.ScoreOutOfRange, ranking.LimitExceeded} {
		errcode.RegisterErrorType(string(code), errcode.KindProtocol)
	}
}

// Install makes server take its documents, persisted ones too, and its variables from this package.
// It must come before any extension that calls [OperationOf] or reads variables.
func Install(server *handler.Server) {
	server.SetQueryCache(prepared{})
	server.Use(&gate{
		documents: newCache(documentCacheBytes, func(doc *document) int { return doc.bytes }),
		persisted: extension.AutomaticPersistedQuery{
			Cache: newCache(persistedCacheBytes, func(query string) int { return len(query) }),
		},
	})
}

// OperationOf returns the operation that a request runs.
func OperationOf(request *graphql.OperationContext) *Operation {
	return bindingOf(request).operation
}

func bindingOf(request *graphql.OperationContext) *binding {
	bound, _ := request.Stats.GetExtension(extensionName).(*binding)
	return bound
}

// gate is a gqlgen extension that runs before gqlgen would parse.
type gate struct {
	schema    *ast.Schema
	documents *cache[*document]
	persisted extension.AutomaticPersistedQuery
}

func (*gate) ExtensionName() string { return extensionName }

func (g *gate) Validate(executable graphql.ExecutableSchema) error {
	g.schema = executable.Schema()
	return nil
}

func (g *gate) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	doc, err := g.load(ctx, params)
	if err != nil {
		return refusal(err)
	}
	bound, err := doc.bind(g.schema, params.OperationName, params.Variables)
	if err != nil {
		return refusal(err)
	}
	request := graphql.GetOperationContext(ctx)
	request.Doc = doc.syntax
	request.Stats.SetExtension(extensionName, bound)
	return nil
}

func (*gate) MutateOperationContext(_ context.Context, request *graphql.OperationContext) *gqlerror.Error {
	// A subscription keeps its request, and so must not keep what it has no use for.
	request.Variables, request.Extensions, request.Headers, request.RawQuery = bindingOf(request).variables, nil, nil, ""
	return nil
}

func (g *gate) load(ctx context.Context, params *graphql.RawParams) (*document, error) {
	if len(params.Query) > maxBytes {
		return nil, ranking.Errorf(ranking.LimitExceeded, "query: is %d bytes, and the limit is %d (64 KiB)", len(params.Query), maxBytes)
	}
	// In a GET the text may be a slice of a much longer URL, which neither cache must keep alive.
	if params.Extensions != nil {
		params.Query = strings.Clone(params.Query)
	}
	if err := g.persisted.MutateOperationParameters(ctx, params); err != nil {
		return nil, err
	}
	if doc, ok := g.documents.Get(ctx, params.Query); ok {
		return doc, nil
	}
	query := strings.Clone(params.Query)
	doc, err := prepare(g.schema, query)
	if err != nil {
		return nil, err
	}
	g.documents.Add(ctx, query, doc)
	return doc, nil
}

// prepared is gqlgen's query cache. It always hits, with the document that gate put in the request.
type prepared struct{}

func (prepared) Get(ctx context.Context, _ string) (*ast.QueryDocument, bool) {
	return graphql.GetOperationContext(ctx).Doc, true
}

func (prepared) Add(context.Context, string, *ast.QueryDocument) {}
