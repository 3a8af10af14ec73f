package console

import (
	"embed"
	"io/fs"
	"maps"
	"sync"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/lua"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/bytecode"
)

// functions is a part of the API, by name.
type functions = map[string]lua.Native

// preludeFiles is the part of the API that is written in Lua.
//
//go:embed prelude_*.lua
var preludeFiles embed.FS

var prelude = sync.OnceValue(func() *bytecode.Chunk {
	var text []byte
	names, _ := fs.Glob(preludeFiles, "*.lua") // embedded files cannot fail to be listed or read
	for _, name := range names {
		file, _ := preludeFiles.ReadFile(name)
		text = append(text, cart.FromUTF8(string(file))...)
	}
	return lua.MustCompilePrelude(text)
})

func (c *Console) library() lua.Library {
	library := lua.Library{Globals: functions{}, Cycles: callCycles, Prelude: prelude(), Peek: c.peek}
	library.Pure = []string{"peek", "peek2", "peek4", "mget", "fget", "sget"}
	for _, part := range []functions{
		c.frameFunctions(), c.inputFunctions(), c.memoryFunctions(), c.storageFunctions(), c.systemFunctions(),
		c.soundFunctions(), c.drawFunctions(), c.drawStateFunctions(), c.spriteFunctions(), c.printFunctions(),
	} {
		maps.Copy(library.Globals, part)
	}
	library.Helpers = functions{
		"__enter_main_loop": c.enterMainLoop,
		"__previewing":      func(lua.Args) lua.Value { return lua.Bool(c.previewing) },
	}
	return library
}

func ignore(lua.Args) lua.Value { return lua.None }
