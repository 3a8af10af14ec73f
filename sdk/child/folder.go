package child

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
)

// Folder is a temporary folder that only its owner can read. If we are killed, the processes that were
// started through it end, and it is removed: at once on Unix, and by the next [NewFolder] on Windows.
type Folder struct {
	// Path is whole.
	Path string

	keeper  *keeper
	mu      sync.Mutex
	running map[int]*Process
}

// NewFolder makes a folder named playhead-NAME-*.
func NewFolder(name string) (_ *Folder, err error) {
	temporary, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	f := &Folder{running: map[int]*Process{}}
	if f.Path, err = os.MkdirTemp(temporary, "playhead-"+name+"-"); err != nil {
		return nil, err
	}
	if f.keeper, err = startKeeper(f.Path); err != nil {
		_ = os.Remove(f.Path)
		return nil, err
	}
	return f, nil
}

// Start is [Start] for a program that works in the folder. It sets neither cmd's Dir nor its Env.
func (f *Folder) Start(cmd *exec.Cmd) (*Process, error) {
	p, err := start(cmd, f.track)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, isAlive := f.running[p.ID()]; isAlive {
		f.running[p.ID()] = p
	}
	return p, nil
}

func (f *Folder) track(pid int, isAlive bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.running[pid] = nil; !isAlive {
		delete(f.running, pid)
	}
	f.keeper.watch(slices.Collect(maps.Keys(f.running)))
}

// Remove kills the folder's processes, waits for them, and removes it. Call it once, after the last Start
// has returned.
func (f *Folder) Remove() {
	f.mu.Lock()
	running := slices.Collect(maps.Values(f.running))
	f.mu.Unlock()
	for _, p := range running {
		p.Kill()
		p.Wait()
	}
	f.keeper.remove(f.Path)
}
