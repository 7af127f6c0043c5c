package sandbox

import (
	"context"

	"github.com/onceplane/onceplane/internal/inflight"
	"github.com/onceplane/onceplane/resources/core"
)

// stateCopies is how many times over a sandbox's resources are in memory while they are exported or copied.
const stateCopies = 4

// AwaitRoomForState waits until the limit on bytes in flight lets the request export or copy the sandbox.
func (s *Sandbox) AwaitRoomForState(ctx context.Context) error {
	size, err := readValue(s, func(tx *core.Tx) (int64, error) { return tx.Store.ResourceBytes() })
	if err != nil {
		return err
	}
	return inflight.Take(ctx, stateCopies*size)
}
