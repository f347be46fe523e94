package overhttp

import (
	"bytes"
	"net/http"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	maxBodyBytes = 8 << 20
	// Up to this size a body is decoded without a look at its values.
	smallBodyBytes      = 64 << 10
	maxValuesWithoutKey = 100_000

	// What encoding/json spends on a value, and on the map of an object.
	bytesPerValue  = 64
	bytesPerObject = 320
)

var (
	errBodyTooLarge  = wire.Refuse(http.StatusRequestEntityTooLarge, ranking.LimitExceeded, "the request body is over the limit of 8 MiB")
	errTooManyValues = wire.Refuse(http.StatusRequestEntityTooLarge, ranking.LimitExceeded,
		"the request body has more JSON values than the limit of 100,000 without a key")
)

func readBody(r *http.Request, role auth.Role, held *admit.Holding, buf *bytes.Buffer) *wire.Refusal {
	if r.ContentLength > maxBodyBytes {
		return errBodyTooLarge
	}
	switch refusal, err := held.Read(buf, r.Body, maxBodyBytes); {
	case refusal != nil:
		return refusal
	case err != nil:
		return badRequest("the request body did not arrive in full")
	case buf.Len() > maxBodyBytes:
		return errBodyTooLarge
	}
	return admitDecoding(buf.Bytes(), role, held)
}

// admitDecoding charges what a body takes once it is decoded, which can be fifty times its size.
func admitDecoding(body []byte, role auth.Role, held *admit.Holding) *wire.Refusal {
	if len(body) <= smallBodyBytes {
		return nil
	}
	values, objects := wire.CountValues(body)
	if !role.IsKey() && values > maxValuesWithoutKey {
		return errTooManyValues
	}
	// Capped, so that a body within the limits fits an idle server together with its answer.
	return held.AddRequest(min(2*int64(len(body))+values*bytesPerValue+objects*bytesPerObject, graph.MaxAnswer(role)*3/4))
}
