package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk/sdktest"
)

const (
	loadClients  = 32
	killsEach    = 10
	vanishEvery  = 8
	loadToken    = "open-sesame"
	loadDeadline = 3 * time.Minute
)

// loadedBackend is a plugin under load. Each of its games knows its own number as coins.
type loadedBackend struct {
	host.Plugin
	noun, ending string
	game         func(coins int) string
	// answers has a value for each step that succeeds, unless it is full.
	answers     chan struct{}
	interrupted atomic.Int64
}

func TestManyClientsWhilePluginsAreKilled(t *testing.T) {
	builtin, _ := builtinPlugins()
	backends := []*loadedBackend{
		{Plugin: builtin[0], noun: "cart", ending: ".p8", game: func(coins int) string {
			return fmt.Sprintf("%scoins=%d\nfunction _update() pset(rnd(128),rnd(128),7) end\n", cartHeader, coins)
		}},
		{Plugin: host.Plugin{Name: "starter", Path: sdktest.Build(t, "./starter")}, noun: "level", ending: ".txt", game: func(coins int) string {
			return "@\n#\n" + strings.Repeat("********\n", coins/8) + strings.Repeat("*", coins%8)
		}},
	}
	root := t.TempDir()
	temp, err := os.MkdirTemp("/tmp", "load") // short, so that the plugins' sockets go here too
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	t.Setenv("TMPDIR", temp)
	goroutines, files := goleak.IgnoreCurrent(), openFiles()

	h, err := host.Start(host.Config{Root: root, Log: io.Discard, Plugins: []host.Plugin{backends[0].Plugin, backends[1].Plugin}})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(h.Handler(loadToken))
	ctx, cancel := context.WithTimeout(t.Context(), loadDeadline)
	defer cancel()
	var killers, clients sync.WaitGroup
	var steps atomic.Int64
	killing, stopKilling := context.WithCancel(ctx)
	for i, b := range backends {
		b.answers = make(chan struct{}, 1)
		killers.Go(func() { b.killAtRandom(killing, t, rand.New(rand.NewPCG(1, uint64(i)))) })
	}
	for i := range loadClients {
		clients.Go(func() {
			c := &loadClient{loadedBackend: backends[i%2], number: i, root: root}
			if err := c.run(ctx, killing, server.URL, &steps); err != nil {
				t.Errorf("client %d: %v", i, err)
				stopKilling()
			}
		})
	}
	killers.Wait()
	stopKilling()
	clients.Wait()
	for i, status := range h.Status().Backends {
		t.Logf("%s: %d restarts cut %d calls short", status.Name, status.Restarts, backends[i].interrupted.Load())
		if status.Restarts != killsEach || status.State != "running" {
			t.Errorf("after %d kills: %+v", killsEach, status)
		}
	}
	t.Logf("%d steps were answered", steps.Load())

	h.Close()
	server.Close()
	goleak.VerifyNone(t, goroutines)
	if left, _ := os.ReadDir(temp); len(left) > 0 || len(children(t, os.Getpid())) > 0 || openFiles() > files {
		t.Errorf("left over: the files %v, the processes %v, %d open files", left, children(t, os.Getpid()), openFiles()-files)
	}
}

// openFiles counts sockets and pipes. The runtime opens others of its own when it first needs them.
func openFiles() (count int) {
	paths, _ := filepath.Glob("/proc/self/fd/*")
	for _, path := range paths {
		if target, _ := os.Readlink(path); strings.HasPrefix(target, "socket:") || strings.HasPrefix(target, "pipe:") {
			count++
		}
	}
	return count
}

// killAtRandom counts answers rather than time, so that a slow machine only makes the test longer.
func (b *loadedBackend) killAtRandom(ctx context.Context, t *testing.T, random *rand.Rand) {
	for range killsEach {
		// More than one for each client, as that many may be from before the last kill.
		for range loadClients + random.IntN(100) {
			select {
			case <-b.answers:
			case <-ctx.Done():
				return
			}
		}
		for _, pid := range children(t, os.Getpid()) {
			if program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)); program == b.Path {
				_ = syscall.Kill(pid, syscall.SIGKILL) // the count of restarts shows a failure
			}
		}
	}
}
