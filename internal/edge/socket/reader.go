package socket

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const maxMessageBytes = 256 << 10

var errWithdrawn = wire.Refuse(http.StatusUnauthorized, ranking.Unauthenticated, "the key was withdrawn or changed")

// The id of an oversized message is unknown, so the GraphQL error goes in the close frame.
var messageTooLarge = func() string {
	var body bytes.Buffer
	wire.WriteResponse(&body, wire.Refuse(http.StatusRequestEntityTooLarge, ranking.LimitExceeded,
		"the message is over the limit of 256 KiB").Response())
	return body.String()
}()

// read handles one message and leaves the next to a new goroutine. Parsing and validating grow a
// stack, which a goroutine that stayed would keep while it waits.
func (s *socket) read() {
	_ = s.awaitPeer() // fails only on a closed connection, as the read then does
	_, source, err := s.conn.NextReader()
	if err != nil {
		s.finish(err)
		return
	}
	buf := wire.GetBuffer()
	defer wire.PutBuffer(buf)
	held := s.Gate.Holding(s.client)
	defer held.Release()
	switch refusal, err := held.Read(buf, source, maxMessageBytes); {
	case err != nil:
		s.finish(err)
		return
	case refusal != nil:
		s.turnAway(refusal)
	case buf.Len() > maxMessageBytes:
		s.close(websocket.CloseMessageTooBig, messageTooLarge)
	case !s.stopped():
		s.handle(buf.Bytes())
	}
	go s.read()
}

func (s *socket) handle(text []byte) {
	defer s.recoverPanic()
	var msg message
	if err := wire.Decode(text, &msg); err != nil {
		s.close(closeBadMessage, "the message "+err.Error())
		return
	}
	switch s.protocol.actions[msg.Type] {
	case initialise:
		s.initialise(msg.Payload)
	case startOperation:
		s.startOperation(msg)
	case stopOperation:
		s.stopOperation(msg.ID)
	case answerPing:
		s.send(pongMessage)
	case terminate:
		s.close(websocket.CloseNormalClosure, "")
	case unknownAction:
		s.close(closeBadMessage, "the message's type is not one of "+s.protocol.name)
	case ignore:
	}
}

func (s *socket) initialise(payload json.RawMessage) {
	if s.acknowledged {
		s.close(closeSecondInit, "a second connection_init")
		return
	}
	var fields map[string]any
	if len(payload) > 0 {
		if err := wire.Decode(payload, &fields); err != nil {
			s.close(closeBadMessage, "the payload "+err.Error())
			return
		}
	}
	client, refusal := s.authenticate(fields)
	if refusal != nil {
		s.refuseConnection(closeForbidden, refusal, refusal.Message)
		return
	}
	if !s.takeSlot(client) {
		return
	}
	var expire func()
	if !s.client.Expires.IsZero() {
		expire = func() { s.close(closeForbidden, "the token has expired") }
	}
	s.schedule(&s.deadline, time.Until(s.client.Expires), expire)
	s.stopWatchingKey = s.client.OnWithdrawal(s.closeWithdrawn)
	s.acknowledged = true
	s.parent = s.Tracer.ParentIn(fields, s.parent)
	s.send(ackMessage)
	if s.protocol == legacy {
		s.send(legacyKeepAliveMessage)
	}
}

func (s *socket) refuseConnection(code int, refusal *wire.Refusal, reason string) {
	s.Metrics.Failed(refusal.Code)
	if s.protocol == legacy {
		s.send(encode(message{Type: "connection_error", Payload: encode(refusal.Response().Errors[0])}))
	}
	s.close(code, reason)
}

// authenticate lets a credential in the init payload replace the handshake's.
func (s *socket) authenticate(payload map[string]any) (client admit.Client, refusal *wire.Refusal) {
	client = s.client
	for name, value := range payload {
		// Clients commonly send null or "" while nobody is signed in.
		if !strings.EqualFold(name, "authorization") || value == nil || value == "" {
			continue
		}
		authorization, ok := value.(string)
		if !ok {
			return client, wire.Refuse(http.StatusUnauthorized, ranking.Unauthenticated, "authorization must be a string")
		}
		if client.Grant, refusal = s.Gate.Authenticate(authorization); refusal != nil {
			return client, refusal
		}
	}
	if client.Withdrawn() { // since the handshake
		return client, errWithdrawn
	}
	return client, nil
}

func (s *socket) closeWithdrawn() { s.close(closeForbidden, errWithdrawn.Message) }
