package child

import (
	"os"
	"path/filepath"
)

// lockName is a file that Windows lets nobody remove while its folder's owner lives.
const lockName = ".playhead-lock"

// keeper has no processes to end, as their jobs do that. A process of its own would die in our job.
type keeper struct{ lock *os.File }

// startKeeper also removes the folders of owners that were killed.
func startKeeper(folder string) (*keeper, error) {
	locks, _ := filepath.Glob(filepath.Join(filepath.Dir(folder), "playhead-*", lockName))
	for _, lock := range locks {
		if os.Remove(lock) == nil {
			_ = os.RemoveAll(filepath.Dir(lock))
		}
	}
	lock, err := os.Create(filepath.Join(folder, lockName))
	return &keeper{lock}, err
}

func (*keeper) watch([]int) {}

// remove leaves the lock's file behind if anything else is still in use, so that the folder is tried again.
func (k *keeper) remove(folder string) {
	_ = k.lock.Close()
	if os.RemoveAll(folder) != nil {
		_ = os.WriteFile(k.lock.Name(), nil, 0o600)
	}
}
