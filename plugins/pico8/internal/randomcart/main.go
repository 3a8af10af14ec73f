package main

import (
	"flag"
	"fmt"
	"os"
)

const header = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n"

var kinds = map[string]grammar{"language": language, "drawing": drawing, "system": system}

func main() {
	kind := flag.String("kind", "language", "language, drawing or system")
	seed := flag.Uint64("seed", 1, "which cart to write")
	flag.Parse()
	g, ok := kinds[*kind]
	if !ok {
		fmt.Fprintf(os.Stderr, "randomcart: no kind %q; give language, drawing or system\n", *kind)
		os.Exit(2)
	}
	fmt.Printf("%s-- randomcart -kind %s -seed %d\n%s", header, *kind, *seed, g.code(*seed))
}
