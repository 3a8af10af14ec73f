package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk/bridge"
)

type pluginCmd struct {
	List  pluginListCmd  `cmd:"" help:"Start each plugin that is found, and tell how it stands."`
	New   pluginNewCmd   `cmd:"" help:"Write a small working plugin in the folder NAME, in Go, Python or JavaScript."`
	Check pluginCheckCmd `cmd:"" help:"Run the checks that any plugin should pass."`
}

type pluginListCmd struct{}

func (pluginListCmd) Run(flags *hostFlags) error {
	plugins, err := flags.chosenPlugins()
	if err != nil {
		return err
	}
	// The table has each failure, so the log would only repeat it.
	h, err := host.Start(host.Config{Plugins: plugins, Log: io.Discard})
	if err != nil {
		return err
	}
	defer h.Close()
	var failures string
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tVERSION\tSTATE\tFROM")
	for i, backend := range h.Status().Backends {
		from := plugins[i].Path
		if isBuiltin(plugins[i]) {
			from = "built in"
		} else if folder := bridgeFolder(plugins[i]); folder != "" {
			from = folder
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", backend.Name, cmp.Or(backend.Version, "-"), backend.State, from)
		if backend.Error != "" {
			failures += backend.Error + "\n"
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	folder, err := flags.pluginFolder()
	fmt.Printf("\n%sA plugin is a program named %sNAME, on PATH or in %s, or a folder there with a %s.\n",
		failures, pluginPrefix, cmp.Or(folder, "the folder of --plugin-dir"), bridge.ManifestName)
	return err
}
