package lua

import (
	_ "embed"
	"maps"
	"slices"
	"sync"
)

//go:embed prelude.lua
var preludeText []byte

var standardLibrary = sync.OnceValue(func() Library {
	library := Library{Globals: map[string]Native{}, Helpers: map[string]Native{}, Cycles: standardCycles, Prelude: MustCompilePrelude(preludeText)}
	library.Pure = slices.Collect(maps.Keys(mathFunctions))
	for _, functions := range []map[string]Native{baseFunctions, mathFunctions, stringFunctions} {
		maps.Copy(library.Globals, functions)
	}
	for name, f := range listFunctions {
		library.Globals[name], library.Helpers[name] = f.global(name), f.helper
	}
	return library
})
