package tracing_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/tiebreak/tiebreak/internal/serve"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/internal/tracing/otlp"
)

// TestMain keeps the developer's own collector out of the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
			_ = os.Unsetenv(name)
		}
	}
	os.Exit(m.Run())
}

// span is an exported one, with its ids in hex.
type span struct {
	name, trace, id, parent string
	links                   []string
	attributes              map[string]string
	failed                  bool
}

// collector stands in for an OTLP/HTTP collector.
type collector struct {
	url     string
	arrived chan struct{}

	mu       sync.Mutex
	raw      []byte
	spans    []span
	resource map[string]string
	header   http.Header
}

// newCollector points the servers that the test starts at it.
func newCollector(t *testing.T) *collector {
	c := &collector{arrived: make(chan struct{}, 1), resource: map[string]string{}}
	c.url = exportTo(t, func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		var data tracepb.TracesData // on the wire, the same as an export request
		if assert.NoError(t, err) && assert.NoError(t, proto.Unmarshal(body, &data)) && assert.Equal(t, "/v1/traces", r.URL.Path) {
			c.add(r.Header, body, &data)
		}
	})
	return c
}

func exportTo(t *testing.T, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "5")
	return server.URL
}

func start(t *testing.T, flags ...string) *servertest.Server {
	return servertest.StartFrom(t, serve.Command{StartTracing: otlp.Start}, flags...)
}

func (c *collector) add(header http.Header, body []byte, data *tracepb.TracesData) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.header, c.raw = header, append(c.raw, body...)
	for _, resource := range data.ResourceSpans {
		for _, a := range resource.Resource.Attributes {
			c.resource[a.Key] = a.Value.GetStringValue()
		}
		for _, scope := range resource.ScopeSpans {
			for _, exported := range scope.Spans {
				c.spans = append(c.spans, spanOf(exported))
			}
		}
	}
	select {
	case c.arrived <- struct{}{}:
	default:
	}
}

func spanOf(exported *tracepb.Span) span {
	s := span{
		name: exported.Name, trace: hex.EncodeToString(exported.TraceId), id: hex.EncodeToString(exported.SpanId),
		parent: hex.EncodeToString(exported.ParentSpanId), attributes: map[string]string{},
		failed: exported.Status.GetCode() == tracepb.Status_STATUS_CODE_ERROR,
	}
	for _, link := range exported.Links {
		s.links = append(s.links, hex.EncodeToString(link.SpanId))
	}
	for _, a := range exported.Attributes {
		s.attributes[a.Key] = a.Value.GetStringValue()
	}
	return s
}

// await returns the first span that matches, once it has been exported.
func (c *collector) await(t *testing.T, matches func(span) bool) span {
	t.Helper()
	for deadline := time.After(servertest.Patience); ; {
		all := c.all()
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return all[i]
		}
		select {
		case <-c.arrived:
		case <-deadline:
			t.Fatalf("no such span among %+v", all)
		}
	}
}

// operationOf waits for the span that continues the caller's.
func (c *collector) operationOf(t *testing.T, from caller) span {
	t.Helper()
	return c.await(t, func(s span) bool { return s.trace == from.trace && s.parent == from.id })
}

// childrenOf returns the names of those that have been exported. A span's calls to the store end, and so come, before it.
func (c *collector) childrenOf(id string) (names []string) {
	for _, s := range c.all() {
		if s.parent == id {
			names = append(names, s.name)
		}
	}
	return names
}

func (c *collector) all() []span {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.spans)
}
