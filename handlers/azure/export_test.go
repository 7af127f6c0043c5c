package azure

import (
	"net/http"
	"time"
)

// Verify reports whether the key made the request's signature.
func Verify(r *http.Request, body, key []byte, now time.Time) (bool, error) {
	s, err := signatureOf(r, body, now)
	return err == nil && s.madeWith(key), err
}
