package console

import (
	"testing"
)

// busyInput walks, jumps and waits, over and over.
func busyInput(frame int) Input {
	return Input{Buttons: [2]uint8{[...]uint8{2, 2 | 16, 2, 0, 1, 1 | 32, 8, 16}[frame/7%8]}}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for _, path := range []string{"../demo/demo.p8", "../../../testdata/carts/churn.p8"} {
		c, _ := bootFile(t, path, 1, func(config *Config) { config.Output = nil })
		if _, err := c.Edit("printh=max"); err != nil { // a line of output is a new string
			t.Fatal(err)
		}
		screen, frame := NewScreen(), 0
		// AllocsPerRun plays one round before it counts, in which the cart's heap reaches its size.
		allocations := testing.AllocsPerRun(3, func() {
			for range 1000 {
				c.Step(busyInput(frame))
				c.Picture(screen)
				frame++
			}
		})
		if allocations != 0 || c.State() != Ready {
			t.Errorf("%s: %v allocations in 1,000 frames; failure: %v", path, allocations, c.Failure())
		}
	}
}
