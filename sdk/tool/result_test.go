package tool_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color/palette"
	"image/png"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/playhead-dev/playhead/sdk/tool"
)

func TestLongResultKeepsItsEndsAndCountsTheRest(t *testing.T) {
	rows := make([]int, 50_000)
	for i := range rows {
		rows[i] = i
	}
	result, err := tool.Failure(struct {
		State string `json:"state"`
		Rows  []int  `json:"rows"`
	}{"error", rows})
	if err != nil {
		t.Fatal(err)
	}
	var got struct {
		Rows      []int
		Truncated int
	}
	if err := json.Unmarshal([]byte(result.Text), &got); err != nil || !result.IsError {
		t.Fatal(err, result.IsError)
	}
	if size := len(result.Text); size > tool.MaxText || size < tool.MaxText-100 || !strings.HasPrefix(result.Text, `{"state":"error","rows":[0,1,`) {
		t.Errorf("%d bytes, starting %.40s", size, result.Text)
	}
	if got.Rows[len(got.Rows)-1] != 49_999 || len(got.Rows)+got.Truncated != len(rows) {
		t.Errorf("kept %d rows and counted %d", len(got.Rows), got.Truncated)
	}
}

func randomValue(random *rand.Rand, size int) any {
	if size < 20 || random.IntN(6) == 0 {
		return strings.Repeat([]string{"a", "é", "\x01", "🅾"}[random.IntN(4)], size)
	}
	count := 1 + random.IntN(min(size/10, []int{2, 40, 2000}[random.IntN(3)]))
	list, object := []any{}, map[string]any{}
	for i := range count {
		list = append(list, randomValue(random, size/count-1))
		object[strings.Repeat("\x02", size/count%300)+strconv.Itoa(i)] = list[i]
	}
	return []any{list, object}[random.IntN(2)]
}

func TestAnyResultFitsAndStaysJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20 {
		value := randomValue(random, 40_000)
		if _, isObject := value.(map[string]any); !isObject {
			value = map[string]any{"values": value}
		}
		result, err := tool.JSON(value)
		if err != nil || len(result.Text) > tool.MaxText || !json.Valid([]byte(result.Text)) {
			t.Fatalf("value %d: %v, %d bytes", i, err, len(result.Text))
		}
	}
}

func TestLogKeepsFirstAndLastLines(t *testing.T) {
	for _, filler := range []string{"", strings.Repeat("\x01\"", 40), strings.Repeat("\x01", 20_000)} {
		var log tool.Log
		count := 100 + 20_000/(1+len(filler))
		for i := range count {
			log.Add(strconv.Itoa(i) + ":" + filler)
		}
		lines, dropped := log.Take()
		if dropped == 0 || len(lines)+dropped != count || !strings.HasPrefix(lines[0], "0:") ||
			!strings.HasPrefix(lines[len(lines)-1], strconv.Itoa(count-1)+":") {
			t.Errorf("of %d lines, kept %d and dropped %d", count, len(lines), dropped)
		}
		if result, _ := tool.JSON(map[string]any{"log": lines}); strings.Contains(result.Text, "truncated") {
			t.Errorf("the kept lines of %d do not fit a result", count)
		}
		if lines, dropped = log.Take(); lines == nil || len(lines)+dropped != 0 {
			t.Errorf("after Take: %v, %d", lines, dropped)
		}
	}
}

func noise(width, height int) *image.Paletted {
	picture := image.NewPaletted(image.Rect(0, 0, width, height), palette.Plan9[:16])
	for i := range picture.Pix {
		picture.Pix[i] = uint8(i * i / 97 % 16)
	}
	return picture
}

func TestWidePictureIsScaledAndSaysSo(t *testing.T) {
	for width, want := range map[int]string{1280: `{"frame":1}`, 3200: `{"frame":1,"width":3200,"height":100,"scale":2.5}`} {
		result, err := tool.JSON(map[string]int{"frame": 1}, noise(width, 100))
		if err != nil || result.Text != want {
			t.Fatalf("got %+v, %v; want %s", result, err, want)
		}
		if config, _ := png.DecodeConfig(bytes.NewReader(result.Images[0])); config.Width != 1280 || config.Height != 100*1280/width {
			t.Errorf("%d wide came out %dx%d", width, config.Width, config.Height)
		}
	}
}

func TestEnlargedPictureIsExact(t *testing.T) {
	source := noise(9, 9).SubImage(image.Rect(2, 1, 7, 9))
	for _, picture := range []image.Image{source, struct{ image.Image }{source}} {
		encoded, _ := tool.EncodePNG(tool.Enlarge(picture, 3))
		large, err := png.Decode(bytes.NewReader(encoded))
		if err != nil || large.Bounds() != image.Rect(0, 0, 15, 24) {
			t.Fatal(err, large.Bounds())
		}
		for i := range 15 * 24 {
			if x, y := i%15, i/15; large.At(x, y) != source.At(2+x/3, 1+y/3) {
				t.Fatalf("%T: pixel %d,%d differs", picture, x, y)
			}
		}
	}
}

func BenchmarkScreenshot(b *testing.B) {
	screen := noise(128, 128)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := tool.JSON(struct{}{}, tool.Enlarge(screen, 2)); err != nil {
			b.Fatal(err)
		}
	}
}

func TestWhatIsCutTwiceIsAllCounted(t *testing.T) {
	const listed, leftOut = 50_000, 7
	result, err := tool.JSON(map[string]any{"items": make([]int, listed), "truncated": leftOut})
	if err != nil {
		t.Fatal(err)
	}
	result.Put("note", strings.Repeat("x", 60))
	var got struct {
		Items     []int
		Truncated int
	}
	if err := json.Unmarshal([]byte(result.Text), &got); err != nil || len(got.Items)+got.Truncated != listed+leftOut {
		t.Errorf("%d items and %d truncated: %v", len(got.Items), got.Truncated, err)
	}
}
