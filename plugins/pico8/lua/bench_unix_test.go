//go:build unix

package lua

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkKernels runs each kernel here and on lua5.2 in turn, and reports how many times as fast
// this machine is, from the best round of each in CPU time.
func BenchmarkKernels(b *testing.B) {
	paths, _ := filepath.Glob("testdata/kernels/*.lua")
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".lua"), func(b *testing.B) {
			if _, err := exec.LookPath("lua5.2"); err != nil {
				b.Skip("the baseline, lua5.2, is not installed")
			}
			code, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			ours, theirs := math.Inf(1), math.Inf(1)
			for b.Loop() {
				vm := mustBoot(b, string(code))
				began := cpuTime()
				if vm.Run() != Ended {
					b.Fatal(vm.Failure())
				}
				ours = min(ours, (cpuTime() - began).Seconds())
				theirs = min(theirs, secondsOnLua52(b, path))
			}
			b.ReportMetric(ours*1e9, "ns/op")
			b.ReportMetric(theirs/ours, "x-lua5.2")
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func secondsOnLua52(b *testing.B, path string) float64 {
	timer := "sub = string.sub local run = assert(loadfile(" + strconv.Quote(path) + ")) local began = os.clock() run() io.write(os.clock() - began)"
	output, err := exec.Command("lua5.2", "-e", timer).Output()
	if err != nil {
		b.Fatal(err)
	}
	seconds, err := strconv.ParseFloat(string(output), 64)
	if err != nil {
		b.Fatal(err)
	}
	return seconds
}
