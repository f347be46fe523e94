// Package playground serves GraphiQL at "/playground". Its script and styles are built from src into dist,
// which is committed so that the server needs only Go.
package playground

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"
)

//go:embed index.html dist
var files embed.FS

// GraphiQL's menus and dialogs add style elements, and its editor's icons are data URLs.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Handler serves the page at "/playground" and its files below it. Any other path is not found.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /playground", serve("index.html"))
	names, _ := fs.Glob(files, "dist/*") // fails only on a malformed pattern
	for _, name := range names {
		mux.HandleFunc("GET /playground/"+path.Base(name), serve(name))
	}
	return mux
}

func serve(name string) http.HandlerFunc {
	// Read on first use, so that a server whose playground nobody opens holds no copy of the bundle.
	load := sync.OnceValues(func() (content []byte, etag string) {
		content, _ = files.ReadFile(name) // embedded, so it is there
		return content, fmt.Sprintf(`"%x"`, sha256.Sum256(content))
	})
	return func(w http.ResponseWriter, r *http.Request) {
		content, etag := load()
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		// A browser asks every time, and downloads the bundle again only when it has changed.
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", etag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}
