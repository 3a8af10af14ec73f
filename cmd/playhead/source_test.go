package main

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

func TestSourceShowsAGameAsItWasBooted(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.write("game.p8", cartHeader+"#include hero.lua\nlocal level=2\nfunction _update() hero.x+=⬅️ end\n")
	a.write("hero.lua", "\uFEFFhero={x=1}\r\n-- The HERO\r\n")
	a.call("pico8_boot", arguments{"cart_path": "game.p8"})
	a.write("hero.lua", "hero=nil")
	a.call("pico8_source", nil, `{"files":["game.p8: 6 lines","hero.lua: 2 lines"],"cart_changed":true}`)
	a.call("pico8_source", arguments{"file": "hero.lua"}, `"lines":["1: hero={x=1}","2: -- The HERO"]`)
	a.call("pico8_source", arguments{"file": "game.p8", "from": 5, "to": 5}, `"lines":["5: local level=2"]`)
	a.call("pico8_source", arguments{"find": "the hero"}, `"matches":["hero.lua:2: -- The HERO"]`)
	a.fail("pico8_source", arguments{"file": "../secret.lua"}, "game.p8, hero.lua")
	a.fail("pico8_source", arguments{"file": "hero.lua", "from": 3}, "lines are 1 to 2")
	a.call("pico8_read", nil, `{"values":{"hero":{"x":1},"level":2}`)
}

func TestACartsArtIsShownAndItSavesAsText(t *testing.T) {
	t.Parallel()
	a := startAgent(t)
	a.write("art.p8", cartHeader+"function _draw() map() end\n__gfx__\n000000008\n__map__\n000001\n")
	a.call("pico8_boot", arguments{"cart_path": "art.p8"})
	for view, red := range map[string]image.Point{"sprites": {8, 0}, "map": {16, 0}} {
		shown, err := png.Decode(bytes.NewReader(a.call("pico8_screen", arguments{"show": view, "scale": 1}).png))
		if err != nil {
			t.Fatal(err)
		}
		if r, g, _, _ := shown.At(red.X, red.Y).RGBA(); r>>8 != 0xff || g != 0 {
			t.Errorf("%s is not red at %v", view, red)
		}
	}
	a.fail("pico8_save", arguments{"path": "art.p8"}, "exists")

	a.write("packed.p8.rom", "x=1\ny=x+z\n\x00")
	a.fail("pico8_boot", arguments{"cart_path": "packed.p8.rom"}, `"line":2`)
	a.call("pico8_source", arguments{"from": 2}, `"lines":["2: y=x+z"]`)
	a.call("pico8_save", arguments{"path": "text.p8"})
	a.fail("pico8_boot", arguments{"cart_path": "text.p8"}, `"line":5`, "y=x+z")
}
