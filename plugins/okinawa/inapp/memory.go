package inapp

import (
	"fmt"
	"os"
	"runtime/metrics"
)

// residentBytes is the process's resident memory on Linux. Elsewhere it is what
// the Go runtime holds, which leaves out C libraries and drivers.
func residentBytes() float64 {
	var size, pages float64
	statm, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(statm), &size, &pages); err == nil {
		return pages * float64(os.Getpagesize())
	}
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
