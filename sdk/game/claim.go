package game

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// urlClaim is the claim on every loopback URL.
const urlClaim = "http://"

// Claims reports whether one of [Engine.Claims] covers a game, by its whole path or its URL.
func Claims(claim, gamePath string) bool {
	if claim == urlClaim || IsURL(gamePath) {
		return claim == urlClaim && IsURL(gamePath)
	}
	info, err := os.Stat(gamePath)
	isFolder := err == nil && info.IsDir()
	inside, isOfFolder := strings.CutPrefix(claim, "*/")
	if !isOfFolder {
		return !isFolder && IsSignOf(claim, filepath.Base(gamePath))
	}
	_, err = os.Stat(filepath.Join(gamePath, inside))
	return isFolder && err == nil
}

// IsSignOf reports whether a file of some name is, or is in the folder of, a game that a claim covers.
func IsSignOf(claim, fileName string) bool {
	isSign, _ := path.Match(strings.ToLower(strings.TrimPrefix(claim, "*/")), strings.ToLower(fileName)) // a bad pattern claims nothing
	return isSign
}
