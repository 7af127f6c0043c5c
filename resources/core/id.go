package core

import (
	"time"

	"github.com/google/uuid"
)

// newID returns a UUID that is random but for its first byte, which jumps to another value every 64 ms. Rows that are
// made together are then neighbours in the index of ids, so a commit writes fewer pages. A UUID of version 7 would do
// that too. But people tell ids apart by their start, and a client must not come to rely on ids that sort by age.
func newID() string {
	const jump = 157 // odd, so the byte takes every value
	id := uuid.New()
	id[0] = byte(time.Now().UnixMilli() / 64 * jump)
	return id.String()
}
