package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/dashboard"
)

func get(target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	dashboard.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, target, nil))
	return response
}

func TestFilesHaveTheTypesThatBrowsersInsistOn(t *testing.T) {
	for target, kind := range map[string]string{
		"/": "text/html", "/main.js": "text/javascript", "/styles/base.css": "text/css", "/icon.svg": "image/svg+xml",
	} {
		response := get(target)
		require.Equal(t, http.StatusOK, response.Code, target)
		require.Contains(t, response.Header().Get("Content-Type"), kind, target)
	}
}

func TestOtherPathsAreNotFound(t *testing.T) {
	for _, target := range []string{"/absent.js", "/static/main.js", "/styles/", "/..%2fdashboard.go", "/%2e%2e", "/%2e", "/%2f.js"} {
		require.Equal(t, http.StatusNotFound, get(target).Code, target)
	}
}

func TestOnlyTheBareViewMayBeFramed(t *testing.T) {
	for target, framable := range map[string]bool{
		"/": false, "/?view=bare": true, "/?view=full&view=bare": false,
	} {
		policy := get(target).Header().Get("Content-Security-Policy")
		require.Contains(t, policy, "default-src 'none'; script-src 'self';", target)
		if framable {
			require.NotContains(t, policy, "frame-ancestors", target)
		} else {
			require.Contains(t, policy, "frame-ancestors 'none'", target)
		}
	}
}
