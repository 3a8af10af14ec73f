package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type demoCmd struct {
	Once bool `help:"Exit when the tour is done, instead of keeping its games open for the viewer."`
}

// tours are what the demo shows of each built-in backend.
var tours = map[string]func(*guide){"pico8": tourPico8, "web": tourWeb, "love": tourLove, "godot": tourGodot, "okinawa": tourOkinawa}

// lingerTime is how long the games outlast the tour, and the last look at them.
const lingerTime = 20 * time.Second

func (c *demoCmd) Run(ctx context.Context, flags *hostFlags) error {
	h, stop, err := flags.startViewed(ctx)
	if err != nil {
		return err
	}
	defer stop()
	client, err := connect(ctx, h)
	if err != nil {
		return err
	}
	defer client.Close()

	g := &guide{ctx: ctx, client: client, out: os.Stdout}
	status := h.Status()
	if status.ViewerURL != "" {
		fmt.Fprintln(g.out, "Watch and take over at", status.ViewerURL)
	}
	var failures error // one engine's does not keep the others from being shown
	for _, backend := range status.Backends {
		if ctx.Err() != nil {
			break
		}
		if check := lacks[backend.Name]; check != nil {
			if err := check(ctx); err != nil {
				g.say("The %s demo is left out: %v.", backend.Name, err)
				continue
			}
		}
		if tour := tours[backend.Name]; tour != nil {
			tour(g)
		}
		failures, g.err = errors.Join(failures, g.err), nil
	}
	if ctx.Err() != nil {
		return exitError{errors.New("the tour was interrupted"), exitInterrupted}
	}
	if failures != nil || c.Once || status.ViewerURL == "" {
		return failures
	}
	g.say("The games stay open at %s for %v, or for as long as you watch. Ctrl-C ends them.", status.ViewerURL, lingerTime)
	for watched := time.Now(); time.Since(watched) < lingerTime; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
		if h.IsWatched() {
			watched = time.Now()
		}
	}
	return nil
}

// guide makes calls as an agent would, and prints them. After an error it does nothing.
type guide struct {
	ctx    context.Context
	client *mcp.ClientSession
	out    io.Writer
	err    error
}

type arguments = map[string]any

func (g *guide) say(format string, args ...any) {
	if g.err == nil {
		fmt.Fprintf(g.out, "\n"+format+"\n", args...)
	}
}

// call runs a tool and returns its JSON result.
func (g *guide) call(name string, args arguments) (result map[string]any) {
	if g.err != nil {
		return nil
	}
	fmt.Fprint(g.out, "> ", name, " ")
	encoder := json.NewEncoder(g.out)
	encoder.SetEscapeHTML(false)
	if g.err = encoder.Encode(args); g.err != nil {
		return nil
	}
	began := time.Now()
	answer, err := g.client.CallTool(g.ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	if g.err = err; err != nil {
		return nil
	}
	took := time.Since(began)
	for _, block := range answer.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			fmt.Fprint(g.out, "  ", shortened(block.Text))
			if answer.IsError {
				g.err = fmt.Errorf("%s failed: %s", name, block.Text)
			} else {
				g.err = json.Unmarshal([]byte(block.Text), &result)
			}
		case *mcp.ImageContent:
			fmt.Fprint(g.out, " + a picture")
		}
	}
	fmt.Fprintf(g.out, " (%.1f ms)\n", took.Seconds()*1000)
	return result
}

// shortened keeps a result to a few lines.
func shortened(text string) string {
	const most = 640
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + " ..."
	}
	return text
}
