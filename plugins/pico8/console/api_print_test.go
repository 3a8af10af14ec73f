package console

import "testing"

// The frames that each code waits were measured on PICO-8 0.2.7, with time().
func TestPrintWaits(t *testing.T) {
	for text, frames := range map[string]int{
		`a\^1b`: 1, `a\^3b`: 4, `\^d2abc`: 6, `\^d1a b\nc`: 4, `\^d1\*3a`: 3, `\^d1a\vb,`: 2, `\^d3a\^d0bc`: 3, `\^d1\fc\t`: 0,
	} {
		c, output := bootCode(t, `print("`+text+`",0,0) printh"done" while true do flip() end`)
		waited := 0
		for ; len(output.log) == 0 && waited < 20; waited++ {
			c.Step(Input{})
		}
		want(t, text, waited, frames)
	}
}

func TestSnapshotInsidePrintResumes(t *testing.T) {
	c, _ := bootCode(t, `print("\^d1\^w\fc".."abc\n\*3d",9,9) while true do flip() end`)
	stepEmpty(c, 1)
	var inside Snapshot
	c.Save(&inside)
	partly := checksum(c)
	stepEmpty(c, 6)
	whole := checksum(c)
	if whole == partly {
		t.Fatal("the print did not wait")
	}
	c.Restore(&inside)
	stepEmpty(c, 6)
	want(t, "the picture", checksum(c), whole)
}
