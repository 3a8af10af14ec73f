package session

import "time"

const (
	// mostLateness is how far a game may fall behind the clock and still catch up.
	mostLateness = 100 * time.Millisecond
	// mostPictureTime is how much of a slow picture is added to that.
	mostPictureTime = 300 * time.Millisecond
)

// pace keeps a person's game at its true speed. One whose pictures are slow shows fewer of them.
type pace struct {
	// due is when the next frame should begin.
	due time.Time
	// slowest is the longest picture since the game was last on time.
	slowest time.Duration
}

func (p *pace) hasTimeForPicture(period time.Duration) bool { return time.Since(p.due) < period }

// advance follows a frame, of which at most pictureTime went on its picture.
func (p *pace) advance(period, pictureTime time.Duration) {
	p.due, p.slowest = p.due.Add(period), min(max(p.slowest, pictureTime), mostPictureTime)
	if late := time.Since(p.due); late > mostLateness+p.slowest {
		*p = pace{due: time.Now()}
	} else if late < 0 {
		p.slowest = 0
	}
}
