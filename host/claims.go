package host

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/replay"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// demoPath names the game that comes with a backend.
const demoPath = "demo"

// servesVerbs reports whether the game_* tools can reach the backend.
func (b *backend) servesVerbs() bool { return len(b.description.GetVerbs()) > 0 }

// stepped returns the backends that serve the game_* tools.
func (h *Host) stepped() []*backend {
	return slices.DeleteFunc(slices.Clone(h.backends), func(b *backend) bool { return !b.servesVerbs() })
}

// BackendFor returns the name of the backend that boots a game, whose path starts at the host's root.
// named settles that, unless it is empty.
func (h *Host) BackendFor(path, named string) (string, error) {
	b, err := h.claimant(h.root(), path, named)
	if err != nil {
		return "", err
	}
	return b.Name, nil
}

// ClaimsGames reports whether a backend says which games are its own.
func (h *Host) ClaimsGames(name string) bool {
	return slices.ContainsFunc(h.backends, func(b *backend) bool { return b.Name == name && len(b.description.GetClaims()) > 0 })
}

func (h *Host) claimant(root, path, named string) (*backend, error) {
	stepped := h.stepped()
	whole := (&tool.Call{Root: root}).Path(path)
	if named == "" && replay.IsName(path) {
		file, err := replay.Read(whole)
		if err != nil {
			return nil, err
		}
		if named = file.Backend; !slices.Contains(namesOf(stepped), named) {
			return nil, fmt.Errorf("%s is a replay for the backend %.40q, which is not running; playhead doctor tells what was found", path, named)
		}
	}
	switch i := slices.Index(namesOf(stepped), named); {
	case len(stepped) == 0:
		return nil, fmt.Errorf("no backend that steps games is running; %s_status tells why", serverName)
	case i >= 0:
		return stepped[i], nil
	case named != "":
		return nil, tool.BadArguments("backend must be one of %s, not %.40q", strings.Join(namesOf(stepped), ", "), named)
	case len(stepped) == 1 || path == demoPath || strings.TrimSpace(path) == "":
		return stepped[0], nil
	}
	if game.IsURL(path) {
		whole = path
	}
	return bestClaim(stepped, path, whole)
}

// bestClaim takes the most exact, so that "*.p8.png" would win over "*.png".
func bestClaim(stepped []*backend, path, whole string) (*backend, error) {
	var best []*backend
	var offered []string
	longest := 1
	for _, b := range stepped {
		length := 0
		for _, claim := range b.description.Claims {
			if game.Claims(claim, whole) {
				length = max(length, len(claim))
			}
		}
		if length > longest || length == longest && len(best) == 0 {
			best, longest = []*backend{b}, length
		} else if length == longest {
			best = append(best, b)
		}
		offered = append(offered, fmt.Sprintf("%s (%.100s)", b.Name, strings.Join(b.description.Claims, " ")))
	}
	info, err := os.Stat(whole)
	if err == nil && info.IsDir() { // each of its files is as good a sign as another
		best = slices.DeleteFunc(slices.Clone(stepped), func(b *backend) bool {
			return !slices.ContainsFunc(b.description.Claims, func(claim string) bool { return game.Claims(claim, whole) })
		})
	}
	switch {
	case len(best) == 1:
		return best[0], nil
	case len(best) > 1:
		return nil, tool.BadArguments("%.200s could be a game for %s; give one of them as backend", path, strings.Join(namesOf(best), " or "))
	case err != nil && !game.IsURL(whole):
		return nil, tool.BadArguments("there is nothing at %.300s; give the path of a game, or %q", whole, demoPath)
	}
	return nil, tool.BadArguments("no backend claims %.200s; give backend, or the path of a game for %s", path, strings.Join(offered, ", "))
}

func namesOf(backends []*backend) (names []string) {
	for _, b := range backends {
		names = append(names, b.Name)
	}
	return names
}
