package door

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/playhead-dev/playhead/host/store"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
)

// longestFolder leaves room for a socket's name in the 104 bytes that its whole path may have.
const longestFolder = 80

// Folder returns the private folder for the sockets of a store's hosts. That is in the store, unless its
// path is too long or it cannot be written.
func Folder(s *store.Store) (string, error) {
	if len(filepath.Join(s.Folder(), "hosts")) <= longestFolder {
		if folder, err := s.Make("hosts"); err == nil && isPrivate(folder) && isWritable(folder) {
			return folder, nil
		}
	}
	folder := filepath.Join(pluginpb.SocketFolder(), fmt.Sprintf("playhead-%.5x", sha256.Sum256(fmt.Append(nil, os.Getuid(), s.Folder()))))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	if !isPrivate(folder) {
		return "", fmt.Errorf("%s is not a folder of yours alone; remove it, or set TMPDIR", folder)
	}
	return folder, nil
}
