// Package webhook sends a store's events to the operator's URL, as the Standard Webhooks specification describes.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.opentelemetry.io/otel/propagation"

	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	secretPrefix = "whsec_"
	// leastSecretLength is the specification's 24 bytes, in base64.
	leastSecretLength = 32
	// An answer is read only to keep its connection.
	maxDrainedBytes, maxDrainTime = 64 << 10, 100 * time.Millisecond
	idleConnections               = 64
)

// Sender signs and posts events.
type Sender struct {
	url    string
	signer *standardwebhooks.Webhook
	client *http.Client
}

// StatusError is a receiver's answer that is not a 2xx.
type StatusError int

func (e StatusError) Error() string { return fmt.Sprintf("the receiver answered %d", int(e)) }

// New checks the flags. Its errors hold neither, as a URL may have a secret too.
func New(rawURL, secret string) (*Sender, error) {
	if rawURL == "" || secret == "" {
		return nil, errors.New("--webhook-url and --webhook-secret need each other")
	}
	if parsed, err := url.Parse(rawURL); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, errors.New("--webhook-url: is not an http:// or https:// URL")
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if key, hasPrefix := strings.CutPrefix(secret, secretPrefix); err != nil || !hasPrefix || len(strings.TrimRight(key, "=")) < leastSecretLength {
		return nil, errors.New("--webhook-secret: must be whsec_ and then at least 24 bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = idleConnections
	return &Sender{url: rawURL, signer: signer, client: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Send makes one try, which succeeds with any 2xx.
func (s *Sender) Send(ctx context.Context, event *store.Event) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	body, now := bodyOf(event), time.Now()
	signature, signErr := s.signer.Sign(event.ID, now, body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err := errors.Join(signErr, err); err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, event.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(request.Header))
	response, err := s.client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the URL
	}
	defer response.Body.Close()
	defer time.AfterFunc(maxDrainTime, cancel).Stop()
	_, _ = io.CopyN(io.Discard, response.Body, maxDrainedBytes) // the status has said all
	if response.StatusCode/100 != 2 {
		return StatusError(response.StatusCode)
	}
	return nil
}

// Close ends the idle connections.
func (s *Sender) Close() error {
	s.client.CloseIdleConnections()
	return nil
}
