package tool

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"store", "score", "lives", "live", "player", "héros"}
	for name, want := range map[string]string{
		"scroe": "score", "SCORE": "score", "lifes": "lives", "plyer": "player", "players": "player", "heros": "héros", "sxore": "store",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if got, want := UnknownName("x", nil).Error(), "the name x is nowhere in the game"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
