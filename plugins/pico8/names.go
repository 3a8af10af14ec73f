package pico8

import (
	"iter"

	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/sdk/lockstep"
)

var _, _ lockstep.NameChecker = (*builtin)(nil), (*onBinary)(nil)

func (g *builtin) CheckNames(expression string) error  { return g.names.Check(g, expression) }
func (g *onBinary) CheckNames(expression string) error { return g.names.Check(g, expression) }

// Words has only the API's: the binary's own state is asked about one name at a time.
func (g *onBinary) Words() iter.Seq2[string, bool] { return console.APIWords() }
