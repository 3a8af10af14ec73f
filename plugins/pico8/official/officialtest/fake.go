package officialtest

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/playhead-dev/playhead/plugins/pico8/cart"
	"github.com/playhead-dev/playhead/plugins/pico8/console"
)

// PlayIfAsked is for TestMain. When the arguments have -x CART, it acts as PICO-8 and exits.
func PlayIfAsked() {
	at := slices.Index(os.Args, "-x")
	if at < 0 || at+1 == len(os.Args) {
		return
	}
	s := streams{bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)}
	status := s.play(os.Args[at+1])
	_ = s.Flush()
	os.Exit(status)
}

// streams are the cart's standard input and output.
type streams struct {
	in *bufio.Reader
	*bufio.Writer
}

func (s streams) Read(data []byte) (int, error) {
	_ = s.Flush()
	n, err := s.in.Read(data)
	if err != nil {
		os.Exit(0)
	}
	return n, nil
}

func (s streams) Log(file, line string) {
	if file == "" {
		fmt.Fprintln(s, line)
		_ = s.Flush()
	}
}

func (streams) Unsupported(string) {}
func (streams) Played(string)      {}
func (streams) Warn(string)        {}

func (s streams) play(path string) (status int) {
	files := cart.Disk(path)
	read, err := cart.Read(files, path)
	if err != nil {
		fmt.Fprintln(s, "could not load", path)
		return 1
	}
	s.Log("", "a line from the sound driver")
	s.Log("", "RUNNING: "+path)
	c, err := console.Boot(console.Config{Files: files, Path: path, Date: time.Now(), Output: s, Stdio: s})
	if err != nil {
		return 1
	}
	for c.State() == console.Ready {
		c.Step(console.Input{})
	}
	if failure := c.Failure(); failure != nil {
		s.report(read, failure)
		return 1
	}
	return 0
}

// report words an error as PICO-8 0.2.7 does.
func (s streams) report(c *cart.Cart, failure *console.Error) {
	place := func(at cart.Location) (line, tab int) {
		lines := bytes.SplitAfter(c.Code, []byte{'\n'})
		for _, text := range lines[:max(at.Line-c.Locate(1).Line, 0)] {
			if line++; string(text) == "-->8\n" {
				line, tab = 0, tab+1
			}
		}
		return line + 1, tab
	}
	line, tab := place(failure.Location)
	if message, ok := strings.CutPrefix(failure.Message, "syntax error: "); ok {
		fmt.Fprintf(s, "syntax error line %d (tab %d)\n%s\n", line, tab, message)
		return
	}
	fmt.Fprintf(s, "runtime error line %d tab %d\n%s\n%s\n", line, tab, failure.Source, failure.Message)
	for _, call := range failure.Stack {
		if line, tab = place(call.Location); call.Function == "" {
			fmt.Fprintf(s, "at line %d (tab %d)\n", line, tab)
		} else {
			fmt.Fprintf(s, "in %s line %d (tab %d)\n", strings.ReplaceAll(call.Function, " ", "_"), line, tab)
		}
	}
}
