package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type demoCmd struct {
	Once bool `help:"Exit when the tour is done, instead of keeping its games open."`
}

// tours are what the demo shows of each built-in backend.
var tours = map[string]func(*guide){"pico8": tourPico8, "okinawa": tourOkinawa}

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
	for _, backend := range status.Backends {
		if tour := tours[backend.Name]; tour != nil {
			tour(g)
		}
	}
	if g.err != nil || c.Once || status.ViewerURL == "" {
		return g.err
	}
	g.say("The games stay open at %s until you press Ctrl-C.", status.ViewerURL)
	<-ctx.Done()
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
			fmt.Fprintf(g.out, "  %s", block.Text)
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
