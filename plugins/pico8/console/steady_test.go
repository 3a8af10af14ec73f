package console

import "testing"

// It follows that more frames take no more memory.
func TestASteadyFrameAllocatesNothing(t *testing.T) {
	c, _ := bootFile(t, "../../../testdata/carts/churn.p8", 1)
	screen := NewScreen()
	play := func() {
		for frame := range 500 {
			c.Step(Input{Buttons: [2]uint8{uint8(frame / 7 % 64)}})
			c.Picture(screen)
		}
	}
	play() // until the cart's heap has reached its size
	if allocations := testing.AllocsPerRun(2, play); allocations != 0 || c.State() != Ready {
		t.Errorf("%v allocations in 500 frames; failure: %v", allocations, c.Failure())
	}
}
