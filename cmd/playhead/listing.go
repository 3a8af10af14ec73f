package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/plugins/pico8/official"
	"github.com/playhead-dev/playhead/sdk/game"
)

const (
	pico8Name = "pico8"
	// searchDepth is how many folders below the root games are looked for.
	searchDepth = 3
	// mostFolders bounds that, for a root such as a home folder.
	mostFolders = 5000
)

// preferredTools returns pico8 for someone who works on carts alone, whose prompts and habits have its
// tools' names. Everyone else gets the game_* tools.
func preferredTools(root string, stepped []host.Claimant) string {
	i := slices.IndexFunc(stepped, func(c host.Claimant) bool { return c.Name == pico8Name })
	if i < 0 {
		return ""
	}
	var s gameSearch
	for _, other := range slices.Delete(slices.Clone(stepped), i, i+1) {
		s.otherClaims = append(s.otherClaims, other.Claims...)
	}
	if os.Getenv(official.BinaryVariable) != "" {
		return pico8Name
	}
	if s.search(root, 0, false); s.hasCart && !s.hasOther {
		return pico8Name
	}
	return ""
}

// gameSearch finds which kinds of game a folder holds.
type gameSearch struct {
	otherClaims       []string
	folders           int
	hasCart, hasOther bool
}

func (s *gameSearch) search(folder string, depth int, isByCart bool) {
	if s.folders++; s.hasOther || depth > searchDepth || s.folders > mostFolders {
		return
	}
	entries, _ := os.ReadDir(folder) // what cannot be read holds no game
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") || e.Name() == "node_modules" })
	isSign := func(e os.DirEntry, claims ...string) bool {
		return !e.IsDir() && slices.ContainsFunc(claims, func(claim string) bool { return game.IsSignOf(claim, e.Name()) })
	}
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isSign(e, "*.p8", "*.p8.png") }) {
		s.hasCart, isByCart = true, true
	}
	for _, entry := range entries {
		if entry.IsDir() {
			s.search(filepath.Join(folder, entry.Name()), depth+1, isByCart)
		} else if isCartsOwn := isByCart && isSign(entry, "main.lua", "*.html"); !isCartsOwn && isSign(entry, s.otherClaims...) {
			s.hasOther = true // what is a cart's own is an include, or an export
		}
	}
}
