package official

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
	"github.com/playhead-dev/playhead/plugins/pico8/lua/syntax"
)

// Bare is a cart that runs on the binary with no harness, by PICO-8's own clock. All that can be known
// of it is what it prints, and whether it fails.
type Bare struct {
	game Game
	// lines is closed when the process has exited.
	lines chan string
}

// StartBare starts a cart whose includes can be read. config.Output is required. The caller closes it.
func StartBare(binary string, config console.Config) (*Bare, error) {
	read, err := cart.Read(config.Files, config.Path)
	if err != nil {
		return nil, err
	}
	// The empty line stands where the harness would, so that errors are placed in the same way.
	process, err := startProcess(binary, encodeP8(read.Version, slices.Concat([]byte{'\n'}, read.Code), &read.ROM))
	if err != nil {
		return nil, err
	}
	b := &Bare{
		game:  Game{binary: binary, config: config, launch: &launch{program: &program{Cart: read}}, process: process, wire: &wire{}},
		lines: make(chan string),
	}
	go func() {
		defer close(b.lines)
		for output := bufio.NewReader(process.stdout); ; {
			line, _, err := output.ReadLine() // a very long one comes in parts
			if err != nil {
				return
			}
			b.lines <- string(line)
		}
	}()
	// Drivers and libraries may speak first.
	for late := time.After(defaultPatience.start); err == nil; {
		select {
		case line, ok := <-b.lines:
			if strings.Contains(line, "RUNNING") {
				return b, nil
			} else if !ok {
				err = errors.New("it did not run the cart")
			}
		case <-late:
			err = fmt.Errorf("it did not start the cart within %v", defaultPatience.start)
		}
	}
	b.Close()
	return nil, fmt.Errorf("PICO-8 (%s): %w; check it with playhead doctor", binary, err)
}

// Wait lets some time pass, or less if the process exits.
func (b *Bare) Wait(duration time.Duration) {
	g := &b.game
	for over := time.After(duration); g.state == console.Ready; {
		select {
		case <-over:
			return
		case line, ok := <-b.lines:
			if !ok {
				b.explainExit()
				return
			}
			g.config.Output.Log("", line)
			g.wire.held = append(g.wire.held[max(len(g.wire.held)-heldLines, 0):], line)
		}
	}
}

func (b *Bare) explainExit() {
	g := &b.game
	switch _, fatal, exit := g.lastWords(false); {
	case fatal != nil:
		g.state, g.failure = console.Failed, g.program.explainFatal(fatal)
	case strings.HasPrefix(exit, "exit status 0"):
		g.state = console.Ended
	default:
		g.state, g.failure = console.Failed, &console.Error{Message: fmt.Sprintf("PICO-8 exited (%s)", exit)}
	}
}

// Budgets returns those of the cart's code.
func (b *Bare) Budgets() []console.Budget {
	tokens, _ := syntax.CountTokens(b.game.program.Code) // PICO-8 reports what cannot be read
	return console.CodeBudgets(tokens, b.game.program.Cart)
}

// State says whether the cart still runs.
func (b *Bare) State() console.State { return b.game.state }

// Failure returns the error of a cart that has failed, and otherwise nil.
func (b *Bare) Failure() *console.Error { return b.game.failure }

// Close ends the process, and removes its folder.
func (b *Bare) Close() {
	b.game.stopProcess()
	for range b.lines { // lets the reader see the end
	}
}
