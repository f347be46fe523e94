// Package dashboard serves the web page at "/". The page is static and reaches the server only through
// the public GraphQL API, so it can do nothing that another client could not.
package dashboard

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed static
var files embed.FS

// Trusted Types with no policy makes the browser refuse every string written to the page as markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page at "/" and its files beside it. Any other path is not found.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serve("static/index.html"))
	for _, pattern := range []string{"static/*.*", "static/*/*"} {
		names, _ := fs.Glob(files, pattern) // fails only on a malformed pattern
		for _, name := range names {
			mux.HandleFunc("GET "+strings.TrimPrefix(name, "static"), serve(name))
		}
	}
	return mux
}

func serve(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		policy := contentSecurityPolicy
		// The bare view has no controls, so any site may frame it. The full page has admin buttons.
		if r.URL.Query().Get("view") != "bare" {
			policy += "; frame-ancestors 'none'"
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		// Modules from two releases must never mix in a browser's cache.
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeFileFS(w, r, files, name)
	}
}
