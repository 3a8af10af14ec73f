package names

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// vocabulary is the words of a cart's source or of its state, in P8SCII.
type vocabulary struct {
	// names are those of variables and fields, and pieces the words inside strings. words has both.
	names, pieces, words map[string]bool
	// keyStarts and keyEnds are joined to something else to make a key.
	keyStarts, keyEnds []string
	// isOpen means that some of the source cannot be seen, so that any name may be in it.
	isOpen bool
}

func newVocabulary() *vocabulary {
	return &vocabulary{names: map[string]bool{}, pieces: map[string]bool{}, words: map[string]bool{}}
}

func (v *vocabulary) add(text string, isName bool) {
	if isName && syntax.IsName(text) {
		v.names[text], v.words[text] = true, true
		return
	}
	// Carts keep their tables in strings such as "hp=3,speed=1".
	for piece := range syntax.WordsInText(text) {
		v.words[piece] = true
		for i := range len(piece) { // a font or a map is often a table by character
			v.words[piece[i:i+1]] = true
		}
		// The letters of a sentence, such as those of "it's a", would spell too much.
		v.pieces[piece] = v.pieces[piece] || len(piece) > 1 || !strings.Contains(text, " ")
	}
}

func readState(game Game) *vocabulary {
	v := newVocabulary()
	for text, isName := range game.Words() {
		v.add(text, isName)
	}
	return v
}

// readSource reads a cart, and those that it may load.
func readSource(files cart.Files, path string) *vocabulary {
	const mostCarts = 64
	v := newVocabulary()
	first, err := cart.Read(files, path)
	if v.isOpen = err != nil; v.isOpen {
		return v
	}
	carts := []*cart.Cart{first}
	for i := 0; i < len(carts) && !v.isOpen; i++ {
		for _, name := range v.addCode(carts[i].Code) {
			next, err := cart.Find(files, filepath.Dir(carts[i].Path), name)
			if err == nil && !slices.ContainsFunc(carts, func(c *cart.Cart) bool { return c.Path == next.Path }) {
				carts = append(carts, next)
			}
			if len(carts) > mostCarts {
				v.isOpen = true
				break
			}
		}
	}
	return v
}

// addCode returns the names of the carts that the code loads.
func (v *vocabulary) addCode(code []byte) (loaded []string) {
	words, err := syntax.Words(syntax.Source{Text: code})
	loadsAny, hasOwnLoad := false, false
	for _, word := range words {
		v.add(word.Text, !word.IsString)
		if word.StartsKey && word.Text != "" {
			v.keyStarts = append(v.keyStarts, word.Text)
		}
		if word.EndsKey && word.Text != "" {
			v.keyEnds = append(v.keyEnds, word.Text)
		}
		switch {
		case word.IsString || word.IsField:
		case word.Text == "pack":
			v.words["n"] = true
		case word.Text != "load":
		case word.IsDefined:
			hasOwnLoad = true
		case word.Call == syntax.CallWithString:
			loaded = append(loaded, toUTF8(word.Argument))
		default:
			loadsAny = loadsAny || word.Call == syntax.OtherUse
		}
	}
	v.isOpen = v.isOpen || err != nil || loadsAny && !hasOwnLoad
	slices.Sort(loaded)
	return slices.Compact(loaded)
}

// canBuild reports whether the source could make a name by joining its strings, the state's, and numbers.
func (v *vocabulary) canBuild(name string, live *vocabulary) bool {
	if slices.ContainsFunc(v.keyStarts, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		slices.ContainsFunc(v.keyEnds, func(end string) bool { return strings.HasSuffix(name, end) }) {
		return true
	}
	const longest = 80
	if len(name) > longest {
		return false
	}
	// built[i] says that name[:i] can be.
	built := make([]bool, len(name)+1)
	built[0] = true
	for end := 1; end <= len(name); end++ {
		for start := range end {
			piece := name[start:end]
			isPiece := v.pieces[piece] || live.pieces[piece] || strings.Trim(piece, "0123456789") == ""
			built[end] = built[end] || built[start] && isPiece
		}
	}
	return built[len(name)]
}

func (v *vocabulary) sortedNames() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(v.names)) {
		names = append(names, toUTF8(name))
	}
	return names
}
