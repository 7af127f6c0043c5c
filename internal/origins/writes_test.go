package origins_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/onceplane/onceplane/internal/origins"
)

func TestWhichPagesMayWrite(t *testing.T) {
	for _, c := range []struct {
		method, site, origin, allowed string
		passes                        bool
	}{
		{"POST", "", "", "", true},
		{"POST", "same-origin", "https://own.test", "", true},
		{"POST", "cross-site", "https://other.test", "", false},
		{"POST", "", "https://other.test", "", false},
		{"POST", "cross-site", "null", "", false},
		{"POST", "cross-site", "http://localhost.test", "", false},
		{"POST", "cross-site", "http://localhost:3000", "", true},
		{"POST", "same-site", "http://localhost:3000", "https://app.test", false},
		{"POST", "cross-site", "https://app.test", "https://a.test https://App.test", true},
		{"POST", "cross-site", "https://app.test.other.test", "https://app.test", false},
		{"POST", "cross-site", "https://a.app.test", "https://*.app.test", true},
		{"POST", "cross-site", "https://other.test", "*", true},
		{"OPTIONS", "cross-site", "https://other.test", "", true},
		{"GET", "cross-site", "", "", true},
	} {
		r := httptest.NewRequestWithContext(t.Context(), c.method, "http://127.0.0.1:8471/", nil)
		r.Header = http.Header{"Sec-Fetch-Site": {c.site}, "Origin": {c.origin}}

		err := origins.Check(r, strings.Fields(c.allowed))

		assert.Equal(t, c.passes, err == nil, "%+v: %v", c, err)
	}
}
