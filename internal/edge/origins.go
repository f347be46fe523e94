package edge

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/cors"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
	"github.com/tiebreak/tiebreak/ranking"
)

var errNotLoopback = wire.Refuse(http.StatusForbidden, ranking.Forbidden,
	"this server has no keys, so it only answers a loopback Host and Origin: set --admin-key, or add the site to --allowed-origins")

// origins decides which sites' pages may call the API.
type origins struct {
	open bool
	// listed matches --allowed-origins, and is nil if there are none.
	listed *cors.Cors
	// named is --allowed-origins as given, for the origins that no pattern may stand for.
	named []string
}

// Packaged apps send these origins. So do every downloaded page and any site's sandboxed frame.
const fileOrigin, nullOrigin = "file://", "null"

// ParseOrigins reads origins, in which one * stands for any text.
func ParseOrigins(texts []string) ([]string, error) {
	patterns := make([]string, len(texts))
	for i, origin := range texts {
		if patterns[i] = strings.TrimSpace(origin); patterns[i] == fileOrigin || patterns[i] == nullOrigin {
			continue
		}
		patterns[i] = strings.TrimSuffix(patterns[i], "/")
		scheme, host, _ := strings.Cut(patterns[i], "://")
		if patterns[i] != "*" && (scheme == "" || host == "" || strings.ContainsAny(host, "/?#@ ")) {
			return nil, fmt.Errorf("%q is not an origin: write it like https://game.example, or as file:// or null", origin)
		}
		// Browsers leave a default port out.
		patterns[i] = strings.TrimSuffix(patterns[i], map[string]string{"http": ":80", "https": ":443"}[scheme])
	}
	return patterns, nil
}

func newOrigins(patterns []string, open bool) *origins {
	o := &origins{open: open, named: patterns}
	if len(patterns) > 0 {
		o.listed = cors.New(cors.Options{AllowedOrigins: patterns})
	}
	return o
}

// allows reports whether a page from another origin may call.
func (o *origins) allows(origin string) bool {
	if isOfNoSite(origin) {
		return slices.Contains(o.named, origin)
	}
	return (o.open && isLoopback(hostOf(origin))) || o.isListed(origin)
}

func isOfNoSite(origin string) bool {
	scheme, _, _ := strings.Cut(origin, ":")
	return strings.EqualFold(origin, nullOrigin) || strings.EqualFold(scheme, "file")
}

func (o *origins) isListed(origin string) bool {
	return o.listed != nil && o.listed.OriginAllowed(&http.Request{Header: http.Header{"Origin": {origin}}})
}

// allowsSocket is CORS for websockets, which browsers leave to the server. Other clients send no Origin.
func (o *origins) allowsSocket(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || (!isOfNoSite(origin) && strings.EqualFold(hostOf(origin), r.Host)) || o.allows(origin)
}

// guard adds CORS to next. On an open server it also turns away other sites' pages, which the
// developer's own browser would otherwise let in as admins: directly, or by pointing a name at 127.0.0.1.
func (o *origins) guard(next http.Handler) http.Handler {
	withCORS := cors.New(cors.Options{
		AllowOriginFunc: o.allows,
		AllowedMethods:  []string{http.MethodGet, http.MethodPost},
		AllowedHeaders:  []string{"*"},
		ExposedHeaders:  []string{"Retry-After"},
		MaxAge:          7200,
	}).Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch {
		case o.open && (!o.allowsHost(r.Host) || (origin != "" && !o.allows(origin))):
			tracing.Failed(r.Context(), errNotLoopback.Code)
			errNotLoopback.Send(w)
		case origin == "":
			next.ServeHTTP(w, r)
		default:
			withCORS.ServeHTTP(w, r)
		}
	})
}

func (o *origins) allowsHost(host string) bool {
	return isLoopback(host) || o.isListed("https://"+host) || o.isListed("http://"+host)
}

func hostOf(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	return host
}

// isLoopback takes a host with or without a port.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if strings.EqualFold(name, "localhost") {
		return true
	}
	addr, err := netip.ParseAddr(name)
	return err == nil && addr.IsLoopback()
}
