package names

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
	"github.com/playhead-dev/playhead/sdk/tool"
)

// Game is a running cart.
type Game interface {
	Evaluate(expression string, depth int) (json.RawMessage, error)
	// Words yields the strings that it holds, in P8SCII, and whether each is a variable's or a field's name.
	Words() iter.Seq2[string, bool]
}

// Checker knows the names of one cart.
type Checker struct{ source func() *vocabulary }

// NewChecker reads nothing until it is asked.
func NewChecker(files cart.Files, path string) *Checker {
	return &Checker{sync.OnceValue(func() *vocabulary { return readSource(files, path) })}
}

// Check refuses an expression with a variable or a field that is nowhere in the game. It leaves a
// syntax error for evaluating to report.
func (c *Checker) Check(game Game, expression string) error {
	source := c.source()
	if source.isOpen {
		return nil
	}
	live := sync.OnceValue(func() *vocabulary { return readState(game) })
	for _, word := range usedIn(expression) {
		if source.words[word.Text] {
			continue
		}
		// This also finds what an __index function makes up.
		if value, err := game.Evaluate(cart.ToUTF8(word.Path), 0); err == nil && string(value) != "null" {
			continue
		}
		if live().words[word.Text] || source.canBuild(word.Text, live()) {
			continue
		}
		name, holder := toUTF8(word.Text), syntax.Environment
		if word.IsField {
			holder = ""
		}
		return fmt.Errorf(`%w. For one that the game has yet to make, write %s["%.80s"]`,
			tool.UnknownName(name, slices.Concat(source.sortedNames(), live().sortedNames())), holder, name)
	}
	return nil
}

// usedIn returns the variables and fields that an expression reads, apart from its own.
func usedIn(expression string) []syntax.Word {
	isOuter, isOwn := map[string]bool{}, map[string]bool{}
	source := syntax.Source{Text: cart.FromUTF8(expression), IsExpression: true, DottedIndexes: true, IsPredeclared: func(name string) bool {
		isOuter[name] = true
		return false
	}}
	if _, err := syntax.Parse(source); err != nil {
		return nil
	}
	words, _ := syntax.Words(source) // it parses
	for _, word := range words {
		isOwn[word.Text] = isOwn[word.Text] || word.IsDefined
	}
	return slices.DeleteFunc(words, func(word syntax.Word) bool {
		return word.IsString || isOwn[word.Text] || !word.IsField && !isOuter[word.Text]
	})
}

func toUTF8(p8scii string) string { return cart.ToUTF8([]byte(p8scii)) }
