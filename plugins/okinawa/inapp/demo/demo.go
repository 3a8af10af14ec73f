package demo

import (
	"errors"
	"time"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

const (
	// refresh is the interval of the display that the app pretends to have.
	refresh = time.Second / 60
	// dozeAfter stops the drawing of frames that no one will see or measure.
	dozeAfter = 30 * time.Second
)

// App is a running demo app.
type App struct {
	// URL is where it serves MCP.
	URL string

	app  *inapp.App
	done chan struct{}
}

// Start runs a new demo app on a free port, until it is closed or told to quit.
func Start() (*App, error) {
	g := newGame()
	url, err := g.app.Listen(0)
	if err != nil {
		return nil, err
	}
	if url == "" {
		return nil, errors.New("this build has no demo app, as it was made with the tag nomcp")
	}
	running := &App{URL: url, app: g.app, done: make(chan struct{})}
	go func() {
		defer close(running.done)
		defer g.app.Close()
		g.loop()
	}()
	return running, nil
}

// Close stops the app, and waits for its last frame.
func (a *App) Close() {
	a.app.Close()
	<-a.done
}

func (g *game) loop() {
	start := time.Now()
	last := start
	for g.app.Running() {
		now := time.Now()
		g.update(g.app.BeginFrame(), min(now.Sub(last), 6*refresh).Seconds())
		last = now
		g.app.BeginDraw()
		g.draw()
		g.app.EndFrame()
		if g.vsync {
			// Like a real swap, this waits for the next refresh, however many were missed.
			time.Sleep(refresh - time.Since(start)%refresh)
		}
		g.app.Doze(dozeAfter)
	}
}
