package fixed

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// recording returns a file's lines after the first, which describes them.
func recording(t *testing.T, path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n")), "\n")[1:]
}

func fromHex(n Num) string { return fmt.Sprintf("%08x", uint32(n)) }

func TestOperationsMatchRecording(t *testing.T) {
	unary := map[string]func(Num) Num{"abs": Abs, "flr": Floor, "ceil": Ceil, "sqrt": Sqrt, "sin": Sin, "cos": Cos}
	binary := map[string]func(a, b Num) Num{
		"mul": Mul, "div": Div, "idiv": IDiv, "mod": Mod, "pow": Pow, "atan2": Atan2,
		"shl": Shl, "shr": Shr, "lshr": LShr, "rotl": Rotl, "rotr": Rotr,
	}
	for _, line := range recording(t, "testdata/operations.txt") {
		var op, got, want string
		var a, b uint32
		if _, err := fmt.Sscanf(line, "%s %x %x %s", &op, &a, &b, &want); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		switch {
		case op == "tostr":
			got = string(Append(nil, Num(a)))
		case unary[op] != nil:
			got = fromHex(unary[op](Num(a)))
		default:
			got = fromHex(binary[op](Num(a), Num(b)))
		}
		if got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

// The sums are of PICO-8 0.2.7's answers for all 65,536 fractions, one a line.
func TestEveryFractionMatchesRecording(t *testing.T) {
	for _, test := range []struct {
		name   string
		answer func(Num) string
		want   uint32
	}{
		{"sin", func(n Num) string { return fromHex(Sin(n)) }, 0xf88e161c},
		{"cos", func(n Num) string { return fromHex(Cos(n)) }, 0x5a316366},
		{"atan2", func(n Num) string { return fromHex(Atan2(One, n)) }, 0x904ef4d3},
		{"tostr", func(n Num) string { return string(Append(nil, n)) }, 0xbb9f3c5a},
	} {
		sum := crc32.NewIEEE()
		for n := range One {
			fmt.Fprintln(sum, test.answer(n))
		}
		if sum.Sum32() != test.want {
			t.Errorf("%s: checksum %08x, want %08x", test.name, sum.Sum32(), test.want)
		}
	}
}

func TestTablesDoNotDependOnTheCPU(t *testing.T) {
	check := func(name string, steps int, exact func(int) float64) {
		for i := range steps + 1 {
			if _, fraction := math.Modf(exact(i)); math.Abs(fraction-0.5) < 1e-6 {
				t.Errorf("%s %d is %v, too near a tie", name, i, exact(i))
			}
		}
	}
	check("sine", sineSteps, exactSine)
	check("angle", slopeSteps, exactAngle)
}

func TestStringsMatchRecording(t *testing.T) {
	show := func(n Num, ok bool) string {
		if !ok {
			return "none"
		}
		return fromHex(n)
	}
	for _, line := range recording(t, "testdata/strings.txt") {
		quoted, want, _ := strings.Cut(line, " => ")
		text, err := strconv.Unquote(quoted)
		if err != nil {
			t.Fatalf("%s: %v", quoted, err)
		}
		got := show(Parse([]byte(text)))
		for flags := range 8 {
			got += " " + show(Tonum([]byte(text), flags))
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", quoted, got, want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]Num{"5.": 5 * One, ".5": One / 2, "0XA": 10 * One, "0b.1": One / 2, "65537": One, "32767.99999": Max} {
		if got, ok := ParseLiteral([]byte(text)); !ok || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, fromHex(got), ok, fromHex(want))
		}
	}
	for _, text := range []string{"", ".", "0x", "0x.", "0b2", "0b12", "1..2", "-1", " 1"} {
		if _, ok := ParseLiteral([]byte(text)); ok {
			t.Errorf("%q is taken as a numeral", text)
		}
	}
}

func TestTostrFlags(t *testing.T) {
	for flags, want := range []string{"-1.5", "0xfffe.8000", "-98304", "0xfffe8000", "-1.5"} {
		if got := string(AppendTostr([]byte("10"), -3*One/2, flags)); got != "10"+want {
			t.Errorf("flags %d: got %s, want 10%s", flags, got, want)
		}
	}
}

func TestShortestGivesTheNumberBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for fraction := range One {
		n := FromInt(random.Int()) | fraction
		if back, _ := Parse(AppendShortest(nil, n)); back != n {
			t.Fatalf("%s is written as %s", fromHex(n), AppendShortest(nil, n))
		}
	}
	for _, text := range []string{"0", "100", "0.1", "-0.1", "3.14", "0.001", "-32768", "32767.99999", "0.00002"} {
		n, _ := Parse([]byte(text))
		if got := string(AppendShortest(nil, n)); got != text {
			t.Errorf("%s is written as %s", text, got)
		}
	}
}

func TestRandMatchesRecording(t *testing.T) {
	for _, test := range []struct {
		seed, limit uint32
		want        string // four numbers, an index among 7, and the state
	}{
		{0xfff40000, 0xff6867a7, "7bae8103 60e3cea7 0f6b8283 d2b2b38e 5 d6712a63 f9538214"},
		{0x007dcf78, 0x005a0000, "000a01b7 00592a22 00456ef1 0051eeae 0 ee101b58 ed71ff87"},
		{0x00010000, 0x00010000, "000014b7 0000fd18 000097e2 0000904f 6 90d3941d 9157dc07"},
		{0x00000000, 0x00010000, "00008474 00005724 0000758c 0000a9c5 1 1bae1c9b 8d96c57c"},
		{0x80000000, 0xffff0000, "24b88474 ebfc5724 aaa9758c 73baa9c5 1 1bae1c9b 8d96c57c"},
	} {
		var r Rand
		r.Seed(Num(test.seed))
		got := ""
		for range 4 {
			got += fromHex(r.Next(Num(test.limit))) + " "
			r.Next(0) // neither of these uses up a number
			r.Index(0)
		}
		index := r.Index(7)
		got += fmt.Sprintf("%d %08x %08x", index, binary.LittleEndian.Uint32(r[:]), binary.LittleEndian.Uint32(r[4:]))
		if got != test.want {
			t.Errorf("seed %08x:\n got %s\nwant %s", test.seed, got, test.want)
		}
	}
}
