package sqldb

import (
	"hash/crc32"
	"sync"
)

// lanes queue a sandbox's transactions among themselves, before they queue for a connection that all sandboxes
// share. So a sandbox waits for one transaction of each other, however many that has sent. Two sandboxes
// may share a lane, which costs them only this fairness.
type lanes [256]sync.Mutex

func (l *lanes) of(sandbox string) *sync.Mutex { return &l[uint8(crc32.ChecksumIEEE([]byte(sandbox)))] }
