package cart

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

var errOtherProject = errors.New("a cart reads no cart of another project; copy it into this cart's folder or repository")

// checkProject refuses a cart elsewhere that is not plainly part of the same work. It takes absolute paths.
func (p place) checkProject(folder, path string) error {
	if p.isOwn || !p.isNamedCart() {
		return nil
	}
	shared := folder
	for range p.up {
		shared = filepath.Dir(shared)
	}
	switch {
	case holdsEverything(shared) || filepath.VolumeName(folder) != filepath.VolumeName(path):
		return errOtherProject
	case isInside(shared, isRepository), isInside(shared, isCartsFolder):
		return nil
	case isInside(folder, isRepository), isInside(filepath.Dir(path), isRepository):
		return errOtherProject
	}
	return nil
}

// isInside reports whether a folder, or one above it that does not hold everything, is of some kind.
func isInside(folder string, isKind func(string) bool) bool {
	for ; !holdsEverything(folder); folder = filepath.Dir(folder) {
		if isKind(folder) {
			return true
		}
	}
	return false
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// isCartsFolder is for PICO-8's own, in which it lets any cart read any other.
func isCartsFolder(folder string) bool {
	return strings.HasSuffix(filepath.ToSlash(folder), "/pico-8/carts")
}
