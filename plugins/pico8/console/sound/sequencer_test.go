package sound

import (
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

// console plays the lines of a recording; testdata/sequencer.txt explains them.
type console struct {
	Sequencer
	ram [0x10000]byte
}

func (c *console) do(t *testing.T, command string) (result string) {
	words := strings.Fields(command)
	var a [5]int
	for i, word := range words[1:] {
		a[i], _ = strconv.Atoi(word)
	}
	switch words[0] {
	case "sound":
		s := sfxAt(&c.ram, a[0])
		*s = sfx{speedAt: byte(a[1]), loopStartAt: byte(a[2]), loopEndAt: byte(a[3])}
		for note := range a[4] {
			s[2*note+1] = 0x0a
		}
	case "pattern":
		*patternAt(&c.ram, a[0]) = pattern{byte(a[1]), byte(a[2]), byte(a[3]), byte(a[4])}
	case "wait":
		c.Advance(&c.ram, a[0], nil)
	case "music":
		c.Music(&c.ram, a[0], a[1], a[2])
	case "sfx":
		result = "none: "
		if channel := c.Sfx(&c.ram, a[0], a[1], a[2], a[3]); channel != NoResult {
			result = fmt.Sprint(channel, ": ")
		}
	default:
		t.Fatalf("no such command: %s", command)
	}
	for _, first := range []int{16, 46} {
		for i := range statCount {
			value, _ := c.Stat(first + i)
			result += fmt.Sprint(value, " ")
		}
		result += "| "
	}
	return result + fmt.Sprint(c.MusicPlaying())
}

func recording(t *testing.T, path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n")), "\n")
}

func TestSequencerMatchesRecording(t *testing.T) {
	var c console
	for i, line := range recording(t, "testdata/sequencer.txt") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		command, want, checked := strings.Cut(line, " => ")
		if got := c.do(t, command); checked && got != want {
			t.Fatalf("line %d: %s\n got %s\nwant %s", i+1, command, got, want)
		}
	}
}

func TestPlayTextMatchesRecording(t *testing.T) {
	for _, line := range recording(t, "testdata/text.txt")[1:] {
		text, want, _ := strings.Cut(line, " => ")
		text, err := strconv.Unquote(text)
		if err != nil {
			t.Fatal(err)
		}
		var c console
		_, consumed := c.PlayText(&c.ram, []byte(text))
		n, _ := c.Stat(16)
		s := sfxAt(&c.ram, n)
		notes := strings.TrimRight(hex.EncodeToString(s[:filtersAt]), "0")
		if got := strings.TrimSpace(fmt.Sprintf("%d %d %x %s", len(text)-consumed, n, s[filtersAt:], notes)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestPlayTextUsesTheLastFourSounds(t *testing.T) {
	var c console
	for i, want := range []struct{ channel, sfx int }{{0, 63}, {1, 62}, {2, 61}, {3, 60}, {3, 63}, {3, 60}} {
		c.PlayText(&c.ram, []byte("cdefg"))
		if got, _ := c.Stat(16 + want.channel); got != want.sfx {
			t.Errorf("call %d: channel %d plays %d, want %d", i+1, want.channel, got, want.sfx)
		}
	}
}

func TestOtherStatsAreNotAnswered(t *testing.T) {
	for _, n := range []int{-1, 15, 27, 45, 57} {
		if _, ok := new(Sequencer).Stat(n); ok {
			t.Errorf("stat(%d) is answered", n)
		}
	}
}

func TestAnEchoKeepsAnEffectPlayingThroughSilentNotes(t *testing.T) {
	for _, each := range []struct {
		filters, register byte
		frames            int
	}{{0, 0, 4}, {48, 0, 64}, {0, 1, 64}} {
		var c console
		c.do(t, "sound 0 4 0 0 2")
		sfxAt(&c.ram, 0)[filtersAt], c.ram[reverbAddr] = each.filters, each.register
		frames := 0
		for c.Sfx(&c.ram, 0, 0, 0, 0); c.current(sfxStats) == 0; frames++ {
			c.Advance(&c.ram, 1, nil)
		}
		if frames != each.frames {
			t.Errorf("%+v: it played for %d", each, frames)
		}
	}
}
