package okinawa

import (
	"sync"
	"time"
)

// An unmodified app encodes a picture on its own thread, and draws nothing meanwhile.
const (
	// pictureShare makes the viewer's pictures one part in so many of the app's time.
	pictureShare = 40
	// leastPicturePause lies between even the cheapest.
	leastPicturePause = 2 * time.Second
	// longestStall is the most that the viewer may stop an app for.
	longestStall = 500 * time.Millisecond
	// pixelCost is a guess for a debug build, until a picture has been timed.
	pixelCost = 500 * time.Nanosecond
)

// album has the latest picture of an unmodified app, and knows what the next will cost it.
type album struct {
	mu    sync.Mutex
	file  []byte
	taken time.Time
	// costs are of the last two pictures, which had so many pixels.
	costs  [2]time.Duration
	pixels int
}

// add notes a picture, or with a nil file one that failed.
func (a *album) add(file []byte, pixels int, cost time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.resize(pixels)
	a.file, a.taken, a.costs = file, time.Now(), [2]time.Duration{cost, a.costs[0]}
}

func (a *album) resize(pixels int) {
	if guess := time.Duration(pixels) * pixelCost; pixels != a.pixels {
		a.pixels, a.costs = pixels, [2]time.Duration{guess, guess}
	}
}

// forget is for an app that has gone, as the next may be another build.
func (a *album) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.file, a.taken, a.pixels, a.costs = nil, time.Time{}, 0, [2]time.Duration{}
}

func (a *album) latest() (file []byte, taken time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.file, a.taken
}

// quote says how long a picture would stop the app, going by the better of two
// as a busy moment may have slowed one, and whether the last has been paid for.
func (a *album) quote(pixels int) (stall time.Duration, due bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.resize(pixels)
	return min(a.costs[0], a.costs[1]), time.Since(a.taken) >= max(leastPicturePause, pictureShare*a.costs[0])
}
