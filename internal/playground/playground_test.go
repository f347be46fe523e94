package playground_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/playground"
)

func get(target, heldETag string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, target, nil)
	request.Header.Set("If-None-Match", heldETag)
	response := httptest.NewRecorder()
	playground.Handler().ServeHTTP(response, request)
	return response
}

func TestThePageAndItsFilesAreServedWithTheirTypes(t *testing.T) {
	for target, kind := range map[string]string{
		"/playground": "text/html", "/playground/main.js": "text/javascript", "/playground/main.css": "text/css",
		"/playground/licences.txt": "text/plain",
	} {
		response := get(target, "")
		require.Equal(t, http.StatusOK, response.Code, target)
		require.Contains(t, response.Header().Get("Content-Type"), kind, target)
	}
}

func TestOtherPathsAreNotFound(t *testing.T) {
	for _, target := range []string{"/playground/", "/playground/index.html", "/playground/dist/main.js", "/playground/absent.js"} {
		require.Equal(t, http.StatusNotFound, get(target, "").Code, target)
	}
}

func TestThePolicyAllowsNoOtherSiteAndNoFraming(t *testing.T) {
	policy := get("/playground", "").Header().Get("Content-Security-Policy")
	require.Contains(t, policy, "default-src 'none'; script-src 'self';")
	require.Contains(t, policy, "frame-ancestors 'none'")
	require.Regexp(t, `^([a-z-]+( ('none'|'self'|'unsafe-inline'|data:))+(; |$))+$`, policy)
}

func TestABrowserDownloadsTheBundleOnlyWhenItsCopyDiffers(t *testing.T) {
	etagOf := func(target string) string { return get(target, "").Header().Get("ETag") }
	require.Equal(t, http.StatusNotModified, get("/playground/main.js", etagOf("/playground/main.js")).Code)
	require.Equal(t, http.StatusOK, get("/playground/main.js", etagOf("/playground/main.css")).Code)
}
