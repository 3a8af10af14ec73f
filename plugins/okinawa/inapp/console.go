package inapp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/playhead-dev/playhead/plugins/okinawa/inapp/wire"
	"github.com/playhead-dev/playhead/sdk/tool"
)

const (
	keptLines = 200
	// maxLine is the most characters of a line that are typed, or kept to show.
	maxLine = 1000
)

// Command runs a console line. args are the words after the command's name. It
// prints with [App.Printf]; an error is printed too.
type Command func(args []string) error

type command struct {
	help string
	run  Command
}

type console struct {
	commands map[string]command
	open     bool
	typed    []rune
	// lines are the last of all those ever printed, which number count.
	lines []string
	count int
	// cleared is the count when the console was last cleared.
	cleared int
	// output, during an agent's line, gathers what that prints.
	output *tool.Log
}

// AddCommand adds a console command, or replaces the one of that name.
func (a *App) AddCommand(name, help string, run Command) {
	a.console.commands[name] = command{help, run}
}

// Printf prints to the console, and so to the viewer's log.
func (a *App) Printf(format string, args ...any) {
	c := &a.console
	for line := range strings.SplitSeq(strings.TrimSuffix(fmt.Sprintf(format, args...), "\n"), "\n") {
		if c.output != nil {
			c.output.Add(line)
		}
		c.keep(line)
	}
}

// Console is for a game that draws the console itself, in place of
// [App.DrawOverlay]. The lines, oldest first, are good until the next frame.
func (a *App) Console() (open bool, lines []string, typed string) {
	c := &a.console
	return c.open, c.linesSince(c.cleared), string(c.typed)
}

func (c *console) keep(line string) {
	if len(line) > maxLine {
		line = fmt.Sprintf("%.*s", maxLine, line)
	}
	c.lines, c.count = append(c.lines[max(0, len(c.lines)+1-keptLines):], line), c.count+1
}

// linesSince are the kept lines that were printed after the first count.
func (c *console) linesSince(count int) []string {
	return c.lines[len(c.lines)-min(max(0, c.count-count), len(c.lines)):]
}

func (c *console) typeChar(char rune) {
	if unicode.IsPrint(char) && len(c.typed) < maxLine {
		c.typed = append(c.typed, char)
	}
}

func (a *App) consoleKey(key string) {
	switch c := &a.console; key {
	case consoleKey:
		c.open = !c.open
	case "escape":
		c.open = false
	case "backspace":
		c.typed = c.typed[:max(0, len(c.typed)-1)]
	case "enter":
		line := string(c.typed)
		c.typed = c.typed[:0]
		a.runLine(line)
	}
}

func (a *App) runLine(line string) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return
	}
	a.console.keep("> " + strings.TrimSpace(line))
	if command, ok := a.console.commands[words[0]]; !ok {
		a.Printf("unknown command: %s; help lists them", words[0])
	} else if err := command.run(words[1:]); err != nil {
		a.Printf("%s: %v", words[0], err)
	}
}

func (a *App) useConsole(ctx context.Context, _ *tool.Call, args wire.ConsoleArgs) (*tool.Result, error) {
	return a.answer(ctx, func() (any, error) {
		c := &a.console
		if strings.TrimSpace(args.Line) == "" {
			return map[string]any{"commands": slices.Sorted(maps.Keys(c.commands))}, nil
		}
		c.output = new(tool.Log)
		defer func() { c.output = nil }()
		a.runLine(args.Line)
		output, dropped := c.output.Take()
		return struct {
			Line    string   `json:"line"`
			Output  []string `json:"output"`
			Dropped int      `json:"log_dropped,omitzero"`
		}{args.Line, output, dropped}, nil
	})
}

func (a *App) addBuiltinCommands() {
	c := &a.console
	c.commands = map[string]command{}
	a.AddCommand("help", "list the commands", func([]string) error {
		for _, name := range slices.Sorted(maps.Keys(c.commands)) {
			a.Printf("%-8s %s", name, c.commands[name].help)
		}
		return nil
	})
	a.AddCommand("clear", "empty the console", func([]string) error {
		c.cleared = c.count
		return nil
	})
	a.AddCommand("quit", "close the app", func([]string) error {
		a.quitAsked = true
		return nil
	})
	a.AddCommand("get", "get [KEY]: show a config key, or all of them", func(args []string) error {
		if len(args) == 0 {
			args = slices.Sorted(maps.Keys(a.settings))
		}
		for _, key := range args {
			if err := a.printSetting(key, nil); err != nil {
				return err
			}
		}
		return nil
	})
	a.AddCommand("set", "set KEY VALUE: change a config key", func(args []string) error {
		if len(args) < 2 {
			return errors.New("give a key and a value")
		}
		return a.printSetting(args[0], new(strings.Join(args[1:], " ")))
	})
}

func (a *App) printSetting(key string, newValue *string) error {
	value, err := a.accessSetting(key, newValue)
	if err == nil {
		a.Printf("%s = %s", key, value)
	}
	return err
}
