package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/posener/complete"

	"github.com/playhead-dev/playhead/host"
	"github.com/playhead-dev/playhead/host/door"
	"github.com/playhead-dev/playhead/sdk/pluginpb"
	"github.com/playhead-dev/playhead/sdk/tool"
	"github.com/playhead-dev/playhead/sdk/verbs"
)

// shellTool is a tool whose arguments are flags.
type shellTool struct {
	door.Tool
	schema jsonschema.Schema
}

func newShellTool(described door.Tool) (*shellTool, error) {
	t := &shellTool{Tool: described}
	return t, json.Unmarshal(described.Schema, &t.schema)
}

func (t *shellTool) shortName() string { return strings.TrimPrefix(t.Name, pluginpb.VerbPrefix) }

func flagOf(argument string) string { return "--" + strings.ReplaceAll(argument, "_", "-") }

// parse turns words into arguments. The tool itself checks them, as it does a client's.
func (t *shellTool) parse(words []string) (json.RawMessage, error) {
	arguments := map[string]any{}
	// open is the argument that a bare word is for: the path at first, and then a list that has just been given.
	open := []string{"path"}
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		if !strings.HasPrefix(word, "--") {
			schema := t.schemaAt(open)
			switch {
			case decodeExactly(word, &arguments) == nil:
			case open == nil || schema.Type == "" || strings.HasPrefix(word, "{"):
				return nil, fmt.Errorf("%.60q is neither a flag nor a JSON object; playhead call %s --help lists the flags", word, t.shortName())
			default:
				setArgument(arguments, open, schema, word)
			}
			if schema.Items == nil {
				open = nil
			}
			continue
		}
		name, value, hasValue := strings.Cut(word[2:], "=")
		path := strings.Split(strings.ReplaceAll(name, "-", "_"), ".")
		if negated, ok := strings.CutPrefix(path[0], "no_"); ok && !hasValue && t.schemaAt([]string{negated}).Type == "boolean" {
			path[0], value, hasValue = negated, "false", true
		}
		schema, isLast := t.schemaAt(path), len(words) == 1 || strings.HasPrefix(words[1], "--")
		switch {
		case hasValue:
		case schema.Type == "boolean" && (isLast || words[1] != "true" && words[1] != "false") || schema.Type == "" && isLast:
			value = "true"
		case len(words) == 1:
			return nil, fmt.Errorf("%s needs a value", word)
		default:
			value, words = words[1], words[1:]
		}
		setArgument(arguments, path, schema, value)
		if open = nil; schema.Items != nil && schema.Items.Type != "object" {
			open = path
		}
	}
	return json.Marshal(arguments)
}

// decodeExactly keeps numbers as they were written.
func decodeExactly(text string, into any) error {
	if !json.Valid([]byte(text)) || text == "null" {
		return fmt.Errorf("%.60q is not JSON", text)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// schemaAt returns an empty one for an argument that is not declared.
func (t *shellTool) schemaAt(path []string) *jsonschema.Schema {
	schema := &t.schema
	for _, name := range path {
		if schema = schema.Properties[name]; schema == nil {
			return &jsonschema.Schema{}
		}
	}
	return schema
}

func setArgument(into map[string]any, path []string, schema *jsonschema.Schema, text string) {
	for _, name := range path[:len(path)-1] {
		inner, isObject := into[name].(map[string]any)
		if !isObject {
			inner = map[string]any{}
			into[name] = inner
		}
		into = inner
	}
	name := path[len(path)-1]
	if schema.Type != "array" || schema.Items == nil {
		into[name] = valueOf(schema, text)
		return
	}
	// A list is JSON, or the flag again for each item, or items with commas between. An expression may hold
	// commas of its own, so only plain words and numbers are split.
	var items []any
	if decodeExactly(text, &items) != nil {
		words := []string{text}
		if schema.Items.Type != "object" && isPlainList.MatchString(text) {
			words = strings.Split(text, ",")
		}
		for _, word := range words {
			items = append(items, valueOf(schema.Items, word))
		}
	}
	before, _ := into[name].([]any)
	into[name] = append(append([]any{}, before...), items...)
}

var isPlainList = regexp.MustCompile(`^[\w.-]+(,[\w.-]+)+$`)

func valueOf(schema *jsonschema.Schema, text string) (value any) {
	if schema.Type == "string" || decodeExactly(text, &value) != nil {
		return text
	}
	return value
}

// flagRow is an argument, or a member of one, as help shows it.
type flagRow struct {
	flag       string
	schema     *jsonschema.Schema
	isRequired bool
}

func flagRows(prefix string, schema *jsonschema.Schema) (rows []flagRow) {
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		inner := schema.Properties[name]
		if len(inner.Properties) > 0 {
			rows = append(rows, flagRows(prefix+name+".", inner)...)
		} else {
			rows = append(rows, flagRow{flagOf(prefix + name), inner, prefix == "" && slices.Contains(schema.Required, name)})
		}
	}
	return rows
}

func (r flagRow) choices() (choices []string) {
	schema := r.schema
	if schema.Items != nil {
		schema = schema.Items
	}
	for _, choice := range schema.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	return choices
}

func (r flagRow) usage() string {
	placeholders := map[string]string{"string": "TEXT", "integer": "N", "number": "N", "object": "JSON"}
	switch s := r.schema; {
	case s.Type == "boolean":
		return "--[no-]" + r.flag[2:]
	case s.Items != nil:
		return r.flag + " " + placeholders[s.Items.Type] + " ..."
	}
	return r.flag + " " + placeholders[r.schema.Type]
}

func (r flagRow) meaning() string {
	parts := []string{r.schema.Description, strings.Join(r.choices(), ", ")}
	if s := r.schema; s.Minimum != nil && s.Maximum != nil {
		parts = append(parts, fmt.Sprintf("%v to %v", *s.Minimum, *s.Maximum))
	}
	if r.isRequired {
		parts = append(parts, "required")
	} else if r.schema.Default != nil {
		parts = append(parts, "default "+string(r.schema.Default))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func (t *shellTool) printHelp(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Usage: playhead call %s [flags | JSON]\n\n%s\n\n", t.shortName(), t.Description)
	for _, row := range flagRows("", &t.schema) {
		fmt.Fprintf(table, "  %s\t%s\n", row.usage(), row.meaning())
	}
	return table.Flush()
}

func printTools(out io.Writer, tools []door.Tool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "Usage: playhead call TOOL [flags | JSON]\n\n"+
		"Prints the result's JSON, with the paths of its pictures. Without --session-id it uses the newest session that the shell\n"+
		"opened in this folder. Exits 0, 1 for an error in the game, and 2 for a refusal. TOOL --help lists a tool's flags.\n\n")
	for _, t := range tools {
		fmt.Fprintf(table, "  %s\t%s\n", strings.TrimPrefix(t.Name, pluginpb.VerbPrefix), t.Description)
	}
	return table.Flush()
}

// callCompletions has the tools that come with Playhead, as a shell cannot wait for a host to start.
func callCompletions() complete.Command {
	command := complete.Command{Sub: complete.Commands{}}
	add := func(prefix string, t *tool.Tool) {
		flags := complete.Flags{"--help": complete.PredictNothing}
		for _, row := range flagRows("", t.Schema()) {
			switch choices := row.choices(); {
			case row.schema.Type == "boolean":
				flags[row.flag], flags["--no-"+row.flag[2:]] = complete.PredictNothing, complete.PredictNothing
			case choices != nil:
				flags[row.flag] = complete.PredictSet(choices...)
			default:
				flags[row.flag] = complete.PredictAnything
			}
		}
		command.Sub[prefix+t.Name] = complete.Command{Flags: flags}
	}
	for _, verb := range verbs.All() {
		add("", verb.Tool)
	}
	for _, t := range new(host.Host).Tools() {
		add("", t)
	}
	for _, backend := range builtins() {
		for _, t := range backend.Tools {
			if _, isVerb := command.Sub[t.Name]; !isVerb || len(backend.Verbs) == 0 {
				add(backend.Name+"_", t)
			}
		}
	}
	return command
}
