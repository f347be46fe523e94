package overhttp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	maxBodyBytes = 8 << 20
	// Up to this size a body is read without asking the shared budget.
	smallBodyBytes = 64 << 10
)

var errBodyTooLarge = wire.Refuse(http.StatusRequestEntityTooLarge, ranking.LimitExceeded, "the request body is over the limit of 8 MiB")

func badRequest(format string, args ...any) *wire.Refusal {
	return wire.Refuse(http.StatusBadRequest, ranking.InvalidInput, format, args...)
}

// readText adds to buf what holds a request's parameters: its body, or its URL's query.
func readText(r *http.Request, body *bodyReader, buf *bytes.Buffer) *wire.Refusal {
	if r.Method == http.MethodGet {
		buf.WriteString(r.URL.RawQuery)
		return nil
	}
	if r.Method != http.MethodPost {
		return wire.Refuse(http.StatusMethodNotAllowed, ranking.InvalidInput, "the method must be GET or POST")
	}
	// A browser sends other types across sites without asking first.
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if !strings.EqualFold(strings.TrimSpace(mediaType), "application/json") {
		return wire.Refuse(http.StatusUnsupportedMediaType, ranking.InvalidInput, "the Content-Type must be application/json")
	}
	if r.ContentLength > maxBodyBytes {
		return errBodyTooLarge
	}
	return body.read(buf, r.Body)
}

func parseParams(r *http.Request, text []byte) (*graphql.RawParams, *wire.Refusal) {
	if r.Method == http.MethodGet {
		return paramsFromURL(r.URL)
	}
	params := &graphql.RawParams{}
	switch err := wire.Decode(text, params); {
	case errors.Is(err, wire.ErrList):
		return nil, badRequest("the request body %s: batched requests are not taken; "+
			"send each operation by itself, or several fields in one, or scores with submitScores", err)
	case err != nil:
		return nil, badRequest("the request body %s", err)
	}
	return params, nil
}

func paramsFromURL(location *url.URL) (*graphql.RawParams, *wire.Refusal) {
	values, err := url.ParseQuery(location.RawQuery)
	if err != nil {
		return nil, badRequest("the URL's query is malformed: %s", err)
	}
	params := &graphql.RawParams{Query: values.Get("query"), OperationName: values.Get("operationName")}
	for name, target := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := values.Get(name); text != "" {
			if err := wire.Decode([]byte(text), target); err != nil {
				return nil, badRequest("the parameter %s %s", name, err)
			}
		}
	}
	return params, nil
}

// bodyReader charges a large body to the shared budget as it arrives, not as it is announced,
// so that a client that promises much and sends little holds nothing.
type bodyReader struct {
	budget  *admit.Budget
	role    auth.Role
	charged int64
}

func (b *bodyReader) read(buf *bytes.Buffer, body io.Reader) *wire.Refusal {
	for {
		buf.Grow(bytes.MinRead)
		free := buf.AvailableBuffer()
		n, err := body.Read(free[:cap(free)])
		buf.Write(free[:n])
		if buf.Len() > maxBodyBytes {
			return errBodyTooLarge
		}
		if buf.Len() > smallBodyBytes {
			if refusal := b.budget.Take(b.role, int64(n)); refusal != nil {
				return refusal
			}
			b.charged += int64(n)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return badRequest("the request body did not arrive in full")
		}
	}
}

func (b *bodyReader) release() {
	if b.charged > 0 {
		b.budget.Release(b.charged)
	}
}
