package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// tuneRuntime fits Go's defaults to a server whose live heap is tiny, and which shares a few cores with
// its clients. It lasts until ctx ends. GOGC and GOMAXPROCS, where they are set, stand.
func tuneRuntime(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		// The collector runs each time the heap doubles, which would be every few hundred requests. This
		// block counts as heap and, as it is never touched, takes no memory itself.
		ballast := make([]byte, 32<<20)
		context.AfterFunc(ctx, func() { runtime.KeepAlive(ballast) })
	}
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < 4 {
		// With so few threads, one that is in a system call or has lost its core holds up the database's queue.
		runtime.GOMAXPROCS(4)
	}
	// Parsing the spec leaves garbage that an idle server would never collect.
	time.AfterFunc(time.Second, debug.FreeOSMemory)
}
