// Package gcpacing keeps the peak memory of a large check near its live heap. By default Go lets the heap double
// between collections. A lower GOGC would slow small plans too, and a memory limit makes larger heaps thrash.
package gcpacing

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroomBytes is how much garbage may accumulate, within the bounds of the two percentages.
	headroomBytes = 96 << 20
	// minPercent keeps the total cost of collection linear in the bytes allocated.
	minPercent = 25
	maxPercent = 100
	// largeBufferBytes spares small plans the cost of a collection.
	largeBufferBytes = 4 << 20
)

// Start sets the collector's target after each collection, unless the user has set GOGC or GOMEMLIMIT.
func Start() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		adjustTarget(maxPercent)
	}
}

// PrepareToAllocate returns all garbage to the operating system if byteCount is large. A large buffer cannot reuse
// the scattered pages of small objects, so it would otherwise add to a heap that is no longer in use.
func PrepareToAllocate(byteCount int) {
	if byteCount > largeBufferBytes {
		debug.FreeOSMemory()
	}
}

func adjustTarget(currentPercent int) {
	liveHeap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(liveHeap)
	percent := computePercent(liveHeap[0].Value.Uint64())
	if percent != currentPercent {
		debug.SetGCPercent(percent)
	}
	// The new object is unreachable, so its cleanup runs after the next collection.
	runtime.AddCleanup(new(*byte), adjustTarget, percent)
}

func computePercent(liveBytes uint64) int {
	return max(minPercent, int(maxPercent*headroomBytes/max(liveBytes, headroomBytes)))
}
