package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneRuntime fits Go's defaults to a server whose live heap is tiny, and which shares a few cores with
// its clients. It lasts until ctx ends. GOGC and GOMAXPROCS, where they are set, stand.
func tuneRuntime(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		spaceCollections(ctx)
	}
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < 4 {
		// With so few threads, one that is in a system call or has lost its core holds up the database's queue.
		runtime.GOMAXPROCS(4)
	}
	// Parsing the spec leaves garbage that an idle server would never collect.
	time.AfterFunc(time.Second, debug.FreeOSMemory)
}

// spaceCollections lets the heap grow by 32 MiB more from one collection to the next. By default the
// collector runs each time the heap doubles, which would be every few hundred requests.
func spaceCollections(ctx context.Context) {
	const headroom, smallestHeap = 32 << 20, 4 << 20 // Go takes a smaller heap for that
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(100 + 100*headroom/max(smallestHeap, live[0].Value.Uint64())))
	if ctx.Err() == nil {
		runtime.AddCleanup(new(*byte), spaceCollections, ctx) // runs after the next collection
	}
}
