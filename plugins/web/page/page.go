package page

import (
	"embed"
	"encoding/json"
	"strings"
	"sync"
)

const (
	// Scheme starts the name of each of Playhead's scripts in a stack, and URL is that of this one.
	Scheme = "playhead:"
	URL    = Scheme + "page"
	// Mark ends code of Playhead's, so that it is not taken for the game's.
	Mark = "\n//# sourceURL=" + URL + "\n"
)

//go:embed *.js
var files embed.FS

// parts are joined in this order, in one function.
var parts = strings.Fields("base loop clock loads workers faults document animations sound canvas input values expressions survey scenes writes pixels main")

// keptNames are the globals that the script goes on using, though a game may have others of those names.
const keptNames = "Array, ArrayBuffer, Boolean, Date, Error, Function, Map, Math, Number, Object, Promise, Proxy, RegExp, Set, String, Symbol, " +
	"TypeError, ReferenceError, Uint8Array, WeakMap, WeakRef, WeakSet, URL, Event, EventTarget, ErrorEvent, MessageEvent, Range, DOMRect, " +
	"HTMLMediaElement, getComputedStyle, structuredClone"

var body = sync.OnceValue(func() string {
	var all strings.Builder
	for _, part := range parts {
		text, _ := files.ReadFile(part + ".js") // they are embedded
		all.Write(text)
	}
	return all.String()
})

// Settings are those of types.d.ts.
type Settings struct {
	FPS      int             `json:"fps"`
	Epoch    int64           `json:"epoch"`
	Carried  Carried         `json:"carried"`
	Storage  json.RawMessage `json:"storage"`
	IsServed bool            `json:"isServed"`
}

// Carried is what outlasts a page that is loaded again.
type Carried struct {
	Frame      int      `json:"frame"`
	Random     [4]int32 `json:"random"`
	SeenErrors []string `json:"seenErrors"`
}

// Script returns the whole script.
func Script(settings Settings) string {
	text, _ := json.Marshal(settings) // plain data
	return "((settings) => {'use strict'; const {" + keptNames + "} = globalThis;" + body() + "})(" + string(text) + ")" + Mark
}
