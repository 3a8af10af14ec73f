//go:build !linux

package sdk

// wakeWhenHostDies has nothing to arrange here. On Unix the kernel wakes a
// stopped process group when it is orphaned; on Windows a job object ends it.
func wakeWhenHostDies() {}
