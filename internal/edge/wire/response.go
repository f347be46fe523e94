package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tiebreak/tiebreak/ranking"
)

// Envelope returns the JSON that goes before and after resp's data, which is JSON already and may be large.
func Envelope(resp *graphql.Response) (before, after string) {
	if len(resp.Data) > 0 && len(resp.Errors) == 0 && len(resp.Extensions) == 0 {
		return `{"data":`, "}"
	}
	var rest bytes.Buffer
	WriteJSON(&rest, struct {
		Errors     gqlerror.List  `json:"errors,omitempty"`
		Extensions map[string]any `json:"extensions,omitempty"`
	}{resp.Errors, resp.Extensions})
	// GraphQL tells an operation that never ran by leaving data out.
	if len(resp.Data) == 0 {
		return rest.String(), ""
	}
	return strings.TrimSuffix(rest.String(), "}") + `,"data":`, "}"
}

// WriteResponse adds resp to buf as JSON.
func WriteResponse(buf *bytes.Buffer, resp *graphql.Response) {
	before, after := Envelope(resp)
	const ending = 2 // which a transport may add, and should not double the buffer
	buf.Grow(len(before) + len(resp.Data) + len(after) + ending)
	buf.WriteString(before)
	buf.Write(resp.Data)
	buf.WriteString(after)
}

// WriteJSON adds a value that the server built, and so knows to be encodable, to buf.
func WriteJSON(buf *bytes.Buffer, value any) {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Errorf("encoding a %T: %w", value, err))
	}
	buf.Write(encoded)
}

// Refusal is the answer to a request that does not reach GraphQL execution.
type Refusal struct {
	// Status is used where the transport is HTTP.
	Status  int
	Code    ranking.Code
	Message string
}

// Refuse returns a Refusal with a formatted message.
func Refuse(status int, code ranking.Code, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Response returns the refusal as a GraphQL response.
func (r *Refusal) Response() *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{{Message: r.Message, Extensions: map[string]any{"code": string(r.Code)}}}}
}

// Send answers an HTTP request with the refusal.
func (r *Refusal) Send(w http.ResponseWriter) {
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("X-Content-Type-Options", "nosniff")
	switch r.Status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	case http.StatusMethodNotAllowed:
		header.Set("Allow", "GET, POST")
	}
	var body bytes.Buffer
	WriteResponse(&body, r.Response())
	w.WriteHeader(r.Status)
	_, _ = w.Write(body.Bytes()) // a client that has left needs no answer
}
