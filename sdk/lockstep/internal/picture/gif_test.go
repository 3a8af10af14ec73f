package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"testing"

	"pgregory.net/rapid"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// At 30 frames a second a GIF shows every frame as it was, at its time. At 60 it still ends right.
func TestAGIFShowsWhatItWasGiven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fps, film := rapid.SampledFrom([]int{30, 60}).Draw(t, "fps"), GIF{Scale: rapid.IntRange(1, 3).Draw(t, "scale")}
		picture := image.NewPaletted(image.Rect(0, 0, 5, 4), color.Palette{color.Black, color.White, color.Gray{Y: 9}})
		var given []string
		for range rapid.IntRange(1, 20).Draw(t, "frames") {
			picture.Pix[rapid.IntRange(0, 19).Draw(t, "pixel")] = rapid.Uint8Range(0, 2).Draw(t, "colour")
			if rapid.Bool().Draw(t, "as RGBA") {
				film.Add(Copy(picture), fps)
			} else {
				film.Add(picture, fps)
			}
			given = append(given, Screen(tool.Enlarge(picture, film.Scale)))
		}
		file, _ := film.Encode()
		decoded, err := gif.DecodeAll(bytes.NewReader(file))
		if err != nil || decoded.LoopCount != 0 {
			t.Fatalf("%+v, %v", decoded, err)
		}
		var shown []string // for each hundredth of a second
		screen := image.NewRGBA(image.Rect(0, 0, decoded.Config.Width, decoded.Config.Height))
		for i, part := range decoded.Image {
			draw.Draw(screen, part.Rect, part, part.Rect.Min, draw.Over)
			for range decoded.Delay[i] {
				shown = append(shown, Screen(screen))
			}
		}
		if want := (len(given)*100 + fps/2) / fps; len(shown) != want || shown[want-1] != given[len(given)-1] {
			t.Fatalf("it lasts %d hundredths, not %d, or ends wrong", len(shown), want)
		}
		for frame := 0; fps == 30 && frame < len(given); frame++ {
			if shown[(frame*100+50)/fps] != given[frame] {
				t.Fatalf("frame %d is wrong", frame)
			}
		}
	})
}

func TestGIFKeepsTimeAndColours(t *testing.T) {
	var film GIF
	for frame := range 120 {
		picture := image.NewRGBA(image.Rect(0, 0, 2, 2))
		picture.Set(0, 0, color.RGBA{uint8(min(frame, 60)), 2, 3, 255})
		film.Add(picture, 60)
	}
	file, err := film.Encode()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for _, delay := range decoded.Delay {
		if total += delay; delay < leastDelay {
			t.Errorf("a delay of %d", delay)
		}
	}
	if last := decoded.Image[len(decoded.Image)-1].At(0, 0); total != 200 || last != (color.RGBA{60, 2, 3, 255}) {
		t.Errorf("it takes %d hundredths and ends on %v", total, last)
	}
}

func TestAGIFOfManyColoursStaysNearThem(t *testing.T) {
	var film GIF
	picture := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for frame := range 3 {
		for i := range 256 * 256 {
			picture.SetRGBA(i%256, i/256, color.RGBA{0, uint8(i + 40*frame*(i/256%2)), uint8(i / 256), 255})
		}
		picture.SetRGBA(9, 9+frame, color.RGBA{255, 0, 0, 255})
		film.Add(picture, 30)
	}
	file, _ := film.Encode()
	decoded, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(picture.Rect)
	for _, part := range decoded.Image {
		draw.Draw(screen, part.Rect, part, part.Rect.Min, draw.Over)
	}
	for i, want := range picture.Pix {
		if off := int(screen.Pix[i]) - int(want); off*off > 24*24 {
			t.Fatalf("byte %d is %d, not %d", i, screen.Pix[i], want)
		}
	}
}
