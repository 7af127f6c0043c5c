package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneRuntime fits Go's defaults to a server whose live heap is mostly tiny, and which shares a few cores with
// its clients. It lasts until ctx ends. GOGC and GOMAXPROCS, where they are set, stand.
func tuneRuntime(ctx context.Context, maxMemory int64) {
	if os.Getenv("GOGC") == "" {
		spaceCollections(ctx, maxMemory)
	}
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < 4 {
		// With so few threads, one that is in a system call or has lost its core holds up the database's queue.
		runtime.GOMAXPROCS(4)
	}
	runtime.MemProfileRate = 0 // nothing reads the profile, but a library links it in, which turns it on
	// Parsing the spec leaves garbage that an idle server would never collect.
	time.AfterFunc(time.Second, debug.FreeOSMemory)
}

// spaceCollections sets the collector's pace after each collection.
func spaceCollections(ctx context.Context, maxMemory int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(int64(live[0].Value.Uint64()), maxMemory))
	if ctx.Err() == nil {
		// The cleanup runs after the next collection.
		runtime.AddCleanup(new(*byte), func(ctx context.Context) { spaceCollections(ctx, maxMemory) }, ctx)
	}
}

// growthPercent is by how much the heap may grow until the next collection. By default it may double. For a small
// heap that is every few hundred requests, so it gets 32 MiB more. A database that nears its limit would take twice
// that limit, so it gets less, down to a quarter.
func growthPercent(live, maxMemory int64) int {
	const headroom, smallestHeap = 32 << 20, 4 << 20 // Go takes a smaller heap for that
	live = max(live, smallestHeap)
	growth := max(live/4, min(live, maxMemory-live+maxMemory/4))
	return int(100 * (growth + headroom) / live)
}
