package session

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestSlowPicturesDoNotSlowAGame(t *testing.T) {
	const period, ms = 20 * time.Millisecond, time.Millisecond
	for _, c := range []struct {
		frame, picture             time.Duration
		leastFrames, leastPictures int
	}{{2 * ms, 5 * ms, 500, 500}, {2 * ms, 150 * ms, 490, 50}, {40 * ms, 150 * ms, 140, 20}} {
		synctest.Test(t, func(t *testing.T) {
			p, frames, pictures := pace{due: time.Now()}, 0, 0
			for began := time.Now(); time.Since(began) < 10*time.Second; frames++ {
				took := c.frame
				if p.hasTimeForPicture(period) {
					took, pictures = took+c.picture, pictures+1
				}
				time.Sleep(took)
				p.advance(period, took)
				time.Sleep(time.Until(p.due))
			}
			if frames < c.leastFrames || frames > 500 || pictures < c.leastPictures {
				t.Errorf("with %v a frame and %v a picture, 10 s had %d frames and %d pictures", c.frame, c.picture, frames, pictures)
			}
		})
	}
}
