package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"
)

// completionScripts have the shell ask this binary, and offer files when it has no answer.
var completionScripts = map[string]string{
	"bash": "complete -o default -C playhead playhead",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C playhead playhead",
	"fish": "complete -c playhead -a '(COMP_LINE=(commandline -cp) playhead)'",
}

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCmd) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

// answerShell reports whether this run is a shell asking for completions, and if so gives them.
func answerShell(parser *kong.Kong) bool {
	root, err := kongplete.Command(parser)
	parser.FatalIfErrorf(err)
	root.Flags = root.Sub[parser.Model.DefaultCmd.Name].GlobalFlags
	if os.Getenv("COMP_LINE") != "" { // declaring every tool would slow each start
		root.Sub["call"] = callCompletions()
	}
	return complete.New(parser.Model.Name, root).Complete()
}
