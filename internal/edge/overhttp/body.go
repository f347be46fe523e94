package overhttp

import (
	"bytes"
	"errors"
	"io"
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

// readBody charges a body as it arrives, not as it is announced, so that a client that promises much and sends little holds nothing.
func readBody(r *http.Request, held *admit.Holding, buf *bytes.Buffer) *wire.Refusal {
	if r.ContentLength > maxBodyBytes {
		return errBodyTooLarge
	}
	for {
		buf.Grow(bytes.MinRead)
		free := buf.AvailableBuffer()
		n, err := r.Body.Read(free[:cap(free)])
		buf.Write(free[:n])
		if buf.Len() > maxBodyBytes {
			return errBodyTooLarge
		}
		if refusal := held.AddRequest(int64(n)); refusal != nil {
			return refusal
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return badRequest("the request body did not arrive in full")
		}
	}
}

// admitDecoding charges what a body takes once it is decoded, which can be fifty times its size.
func admitDecoding(body []byte, role auth.Role, held *admit.Holding) *wire.Refusal {
	if len(body) <= smallBodyBytes {
		return nil
	}
	values, objects := wire.CountValues(body)
	if role < auth.Server && values > maxValuesWithoutKey {
		return errTooManyValues
	}
	// Capped, so that a body within the limits fits an idle server together with its answer.
	return held.AddRequest(min(2*int64(len(body))+values*bytesPerValue+objects*bytesPerObject, graph.MaxAnswer(role)*3/4))
}
