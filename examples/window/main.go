package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp"
)

// GLFW works only on the main thread.
func init() { runtime.LockOSThread() }

func main() {
	port := flag.Int("port", inapp.DefaultPort, "the port for MCP, or 0 for a free one")
	noInput := flag.Bool("no-input", false, "start with the keyboard and mouse blocked, until ctrl+shift+k")
	flag.Parse()
	if err := run(*port, *noInput); err != nil {
		log.Fatal(err)
	}
}

func run(port int, noInput bool) error {
	if err := glfw.Init(); err != nil {
		return err
	}
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	window, err := glfw.CreateWindow(640, 400, "Playhead example", nil, nil)
	if err != nil {
		return err
	}
	window.MakeContextCurrent()
	glfw.SwapInterval(1)

	g := newGame(window)
	app := inapp.New(g, inapp.Options{Name: "window"})
	defer app.Close()
	app.AddFloat("player.speed", &g.speed, 0, 1000)
	passOnEvents(window, app)
	if noInput {
		app.BlockInput(0)
	}
	url, err := app.Listen(port)
	if err != nil {
		return err
	}
	fmt.Println(url)

	// Not every display makes the swap wait.
	fastest := time.NewTicker(time.Second / 240)
	for last := time.Now(); app.Running() && !window.ShouldClose(); <-fastest.C {
		glfw.PollEvents()
		now := time.Now()
		g.update(app.BeginFrame(), now.Sub(last).Seconds())
		last = now
		app.BeginDraw()
		g.draw()
		app.DrawOverlay(g.frame)
		present(g.frame)
		app.EndFrame()
		window.SwapBuffers()
	}
	return nil
}
