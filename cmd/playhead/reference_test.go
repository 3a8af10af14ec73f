package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/sdk"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

var update = flag.Bool("update", false, "write the generated pages from the declarations")

const mendReference = "go test ./cmd/playhead -run TestToolReference -update"

func TestToolReference(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Tools\n\n<!-- Generated from the declarations by: " + mendReference + " -->\n\n" +
		"[The server](server.md#rules-for-every-tool) has the rules that every tool follows.\n\n## playhead\n")
	for _, tool := range new(host.Host).Tools() {
		page.WriteString("\n" + tool.Reference("playhead_"))
	}
	page.WriteString("\n## game\n\n" + verbs.Instructions + "\n")
	for _, verb := range verbs.All() {
		page.WriteString("\n" + verb.Tool.Reference(verbs.Generic.Prefix))
	}
	for _, backend := range builtins() {
		if len(backend.Verbs) > 0 {
			page.WriteString(ownNames(backend))
			continue
		}
		page.WriteString("\n## " + backend.Name + "\n\n" + strings.TrimSpace(backend.Instructions) + "\n")
		for _, tool := range backend.Tools {
			page.WriteString("\n" + tool.Reference(backend.Name+"_"))
		}
	}
	checkGenerated(t, "tools.md", page.String())
	checkGenerated(t, "engines.md", enginesPage())
	checkGenerated(t, "commands.md", commandsPage())
}

func checkGenerated(t *testing.T, name, page string) {
	path := "../../docs/" + name
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadFile(path); strings.ReplaceAll(string(kept), "\r\n", "\n") != page {
		t.Errorf("docs/%s differs from the declarations; run: %s", name, mendReference)
	}
}

// enginesPage tells from each stepped backend's own tools what its games can do.
func enginesPage() string {
	stepped := slices.DeleteFunc(builtins(), func(b *sdk.Backend) bool { return len(b.Verbs) == 0 })
	page := "# What each engine can do\n\n<!-- Generated from the declarations by: " + mendReference + " -->\n\n" +
		"One game may have less: `game_boot` gives its own `can` and `inputs`. Each engine passes the same [checks](plugins.md#checking), with each kind of input that it has.\n\n"
	row := func(heading string, cell func(*sdk.Backend) string) {
		page += "| " + heading + " |"
		for _, backend := range stepped {
			page += " " + cell(backend) + " |"
		}
		page += "\n"
	}
	mark := map[bool]string{true: "yes", false: "no"}
	row("", func(b *sdk.Backend) string { return b.Name })
	row("---", func(*sdk.Backend) string { return "---" })
	row("claims", func(b *sdk.Backend) string { return "`" + strings.Join(b.Claims, "` `") + "`" })
	var everyOne []string
	for _, verb := range verbs.Abouts() {
		if verb.Needs != 0 {
			row("`"+verb.Name+"`", func(b *sdk.Backend) string { return mark[b.Tool(verb.Name) != nil] })
		} else if verb.Name != verbs.Call.Name {
			everyOne = append(everyOne, verb.Name)
		}
	}
	for _, input := range strings.Fields("pilot player2 keys text mouse mouse.on mouse.dx touches axes") {
		row("`"+input+"` in a step", func(b *sdk.Backend) string {
			schema := b.Tool(verbs.Step.Name).Schema()
			for name := range strings.SplitSeq(input, ".") {
				if schema = schema.Properties[name]; schema == nil {
					break
				}
			}
			return mark[schema != nil]
		})
	}
	return page + "\nEvery engine has `" + strings.Join(everyOne, "`, `") + "`.\n"
}

// commandsPage is the command line's own help, as tables.
func commandsPage() string {
	flagRows := func(flags []*kong.Flag) (rows string) {
		for _, f := range flags {
			if !f.Hidden && f.Name != "help" {
				usage := strings.TrimSpace(f.String())
				if f.Tag.Negatable != "" {
					usage = "--[no-]" + f.Name
				}
				rows += fmt.Sprintf("| `%s` | %s", usage, f.Help)
				for _, variable := range f.Envs {
					rows += " Also `" + variable + "`."
				}
				rows += " |\n"
			}
		}
		return rows
	}
	const flagsHead = "| flag | meaning |\n|---|---|\n"
	model, commands, own := newParser(new(commandLine)).Model, "", ""
	for _, command := range model.Leaves(true) {
		usage := "playhead " + command.Path()
		for _, argument := range command.Positional {
			usage += " " + strings.ToUpper(argument.Name)
		}
		commands += fmt.Sprintf("| `%s` | %s |\n", usage, command.Help)
		if rows := flagRows(command.Flags); rows != "" {
			own += "\n## " + command.Path() + "\n\n" + flagsHead + rows
		}
	}
	return "# Commands\n\n<!-- Generated from the declarations by: " + mendReference + " -->\n\n| command | does |\n|---|---|\n" + commands +
		"\n## Every command\n\n" + flagsHead + flagRows(model.Flags) + "\n[The server](server.md#settings) has the variables that are no flag.\n" + own
}

// ownNames describes a stepped backend's tools, where they are not those of game_*.
func ownNames(backend *sdk.Backend) string {
	text := fmt.Sprintf("\n## %s\n\n%s\n\n`%[1]s_VERB` is `game_VERB` on this engine, less the arguments that it has no use for.\n",
		backend.Name, strings.TrimSpace(backend.Instructions))
	for _, tool := range backend.Tools {
		isVerb := slices.ContainsFunc(verbs.Abouts(), func(verb verbs.About) bool { return verb.Name == tool.Name })
		if !isVerb || tool.Name == verbs.Boot.Name && tool.Schema().Properties["path"] == nil {
			text += "\n" + tool.Reference(backend.Name+"_")
		}
	}
	return text
}
