package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/playhead-dev/playhead/sdk/tool"
)

// commandLine is every flag and subcommand. A subcommand's Run may take the
// context, which ends on an interrupt, and the *hostFlags.
type commandLine struct {
	hostFlags
	VersionFlag kong.VersionFlag `name:"version" hidden:""`

	Serve      serveCmd      `cmd:"" default:"withargs" help:"Serve MCP on standard input and output, or with --http ADDR over HTTP. The default."`
	Demo       demoCmd       `cmd:"" help:"Play the bundled game of each engine that is installed, through a real MCP client, and print each call."`
	Call       callCmd       `cmd:"" passthrough:"" help:"Call any tool, as playhead call step --buttons right --frames 30. Its session stays open for the next."`
	Run        runCmd        `cmd:"" help:"Run a game or a replay without MCP, and print its log."`
	Play       playCmd       `cmd:"" help:"Play a game, a replay or a stored session yourself, in the viewer."`
	Test       testCmd       `cmd:"" help:"Run replay files as tests. Exits 0 if all pass, 1 if one fails, 2 if one could not run."`
	Plugin     pluginCmd     `cmd:"" help:"List, write and check plugins."`
	Doctor     doctorCmd     `cmd:"" help:"Tell what was found (plugins, engines, apps, ports), and what to do about what was not."`
	Completion completionCmd `cmd:"" help:"Print the script that gives a shell completions."`
	Version    versionCmd    `cmd:"" help:"Print the version."`
	ShellHost  shellHostCmd  `cmd:"" hidden:""`
	Builtin    builtinCmd    `cmd:"" hidden:""`
}

func newParser(line *commandLine) *kong.Kong {
	return kong.Must(line, kong.Name("playhead"), kong.Vars{"version": "playhead " + version()},
		kong.Description("An MCP server that lets an agent play, debug and test games."), kong.Exit(exit))
}

func main() {
	ignoreEmptyVariables()
	var line commandLine
	parser := newParser(&line)
	if answerShell(parser) {
		return
	}
	command, err := parser.Parse(withOwnFlagsFirst(parser, os.Args[1:]))
	parser.FatalIfErrorf(err)
	line.Root, line.PluginDir = tool.ExpandHome(line.Root), tool.ExpandHome(line.PluginDir)

	ctx := context.Background()
	// A plugin leaves its signals to the SDK.
	if line.Builtin.Name == "" {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	}
	command.BindTo(ctx, (*context.Context)(nil))
	command.FatalIfErrorf(command.Run(&line.hostFlags))
}

// exit gives a wrong command line the usual code, not kong's own.
func exit(code int) {
	if kongUsage := 80; code == kongUsage {
		code = exitCouldNotRun
	}
	os.Exit(code)
}

type versionCmd struct{}

func (versionCmd) Run() error {
	_, err := fmt.Println("playhead", version())
	return err
}

// version is what the Go tool stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
