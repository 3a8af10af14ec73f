package inquiry

import (
	"math"
	"strconv"

	"github.com/playhead-dev/playhead/sdk/game"
	"github.com/playhead-dev/playhead/sdk/lockstep/internal/picture"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	// mostBins bounds what is kept of each expression, however many frames there are.
	mostBins = 1024
	// mostListed is about how many numbers a result lists.
	mostListed = 2000
)

// series is the numbers that some expressions came to, in bins of equal numbers of frames.
type series struct {
	from, every int
	// next is the first frame that has not been added.
	next int
	bins [][]bin
	// hasOthers means that there was a value that is no number.
	hasOthers bool
}

// bin has the value of its first frame, and the extremes of all. They are NaN where there was no number.
type bin struct {
	first float64
	picture.Range
}

func newSeries(expressions, from, to int) *series {
	return &series{from: from, next: from, every: (to-from)/mostBins + 1, bins: make([][]bin, expressions)}
}

// hold gives some values to the frames up to one, which is left out.
func (s *series) hold(values []game.Value, end int) {
	for i, v := range values {
		number, err := strconv.ParseFloat(string(v.JSON), 64)
		if err != nil {
			number, s.hasOthers = math.NaN(), s.hasOthers || end > s.next
		}
		for frame := s.next; frame < end; frame += s.every - (frame-s.from)%s.every {
			if index := (frame - s.from) / s.every; index == len(s.bins[i]) {
				s.bins[i] = append(s.bins[i], bin{number, picture.Range{Low: number, High: number}})
			} else {
				s.bins[i][index].Add(number)
			}
		}
	}
	if values != nil {
		s.next = max(s.next, end)
	}
}

// listing is for a series of nothing but numbers.
func (s *series) listing(expressions []string) tool.Object {
	stride := len(s.bins)*len(s.bins[0])/mostListed + 1
	var values, lows, highs tool.Object
	for i, bins := range s.bins {
		whole, numbers := bins[0].Range, []float64{}
		for j, b := range bins {
			whole.Add(b.Low)
			if whole.Add(b.High); j%stride == 0 {
				numbers = append(numbers, b.first)
			}
		}
		values.Put(expressions[i], numbers)
		lows.Put(expressions[i], whole.Low)
		highs.Put(expressions[i], whole.High)
	}
	return tool.Obj("from", s.from, "every", s.every*stride, "values", values, "min", lows, "max", highs)
}

func (s *series) curves(expressions []string) (curves []picture.Curve) {
	for i, bins := range s.bins {
		curve, hasNumber := picture.Curve{Name: expressions[i]}, false
		for _, b := range bins {
			curve.Points, hasNumber = append(curve.Points, b.Range), hasNumber || !math.IsNaN(b.Low)
		}
		if hasNumber {
			curves = append(curves, curve)
		}
	}
	return curves
}
