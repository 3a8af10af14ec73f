package console

import "hash/maphash"

// asked is what a cart has looked at that a fingerprint leaves out until it must. It is no part of a snapshot.
type asked struct {
	// isUnsteady means the time, or anything else of stat, since the last fingerprint.
	isUnsteady bool
	// presses has the buttons of every btnp so far, and hashed those of the last fingerprint.
	presses, hashed uint8
}

var fingerprintSeed = maphash.MakeSeed()

// Fingerprint returns a hash of all that can bear on the frames to come, when only the first player's buttons
// are pressed. It fails if the frames since the last one went by something that it leaves out.
func (c *Console) Fingerprint() (hash uint64, ok bool) {
	a, in := &c.asked, &c.input
	ok = !a.isUnsteady && a.presses == a.hashed && !c.menu.isOpen && c.next == nil && c.resetIn <= 0 && !c.loop.isTimed
	a.isUnsteady, a.hashed = false, a.presses
	var h maphash.Hash
	h.SetSeed(fingerprintSeed)
	_, _ = h.Write(c.RAM[:addrButtons]) // it never fails; the next frame writes the buttons anew
	_, _ = h.Write(c.RAM[addrButtons+players:])
	var waits [buttonsPerPlayer]int16
	for button := range waits {
		if in.down[0]&a.presses>>button&1 != 0 {
			waits[button] = in.repeatIn[0][button]
		}
	}
	maphash.WriteComparable(&h, waits)
	maphash.WriteComparable(&h, [...]uint8{in.down[0] & a.presses, in.ignored[0], in.held[0] & pauseButton})
	maphash.WriteComparable(&h, c.program)
	c.vm.Fingerprint(&h)
	return h.Sum64(), ok
}
